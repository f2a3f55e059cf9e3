"""Runs cells of code in one lasting scope. It follows host.py in the same module."""

import ast
import io
import linecache
import random
import sys
import traceback
import types

# Whatever is imported here is in the snapshot, and so costs a cell nothing.
import collections, csv, dataclasses, difflib, hashlib, html.parser, itertools, math, re, statistics, string
import textwrap, time, urllib.parse, xml.etree.ElementTree, zipfile

FOLDER = pathlib.Path("/files")
BRIDGES = {"js", "pyodide_js", "pyodide", "_pyodide", "_pyodide_core", "ctypes", "_ctypes"}
BARRED_EVENTS = {
    "process": ("os.system", "os.exec", "os.fork", "os.forkpty", "os.posix_spawn", "os.spawn", "os.kill", "subprocess.Popen"),
    "network": ("socket.__new__", "socket.getaddrinfo", "socket.gethostbyname", "urllib.Request"),
}
BARRED = {event: kind for kind, events in BARRED_EVENTS.items() for event in events}


class Barred(PermissionError):
    pass


def refuse_early(event, args):
    """Gives a plain error where the process's own walls would give a crash. It is not itself a wall."""
    if event in BARRED:
        raise Barred(BARRED[event])
    if event == "import" and args[0].partition(".")[0] in BRIDGES:
        raise ModuleNotFoundError(f"No module named {args[0]!r}")


class Output(io.TextIOBase):
    """Keeps the start and the end of what is printed."""

    def __init__(self, limit):
        self.half, self.head, self.tail, self.total = limit // 2, "", "", 0

    def write(self, text):
        room = self.half - len(self.head)
        self.head += text[:room]
        self.tail = (self.tail + text[room:][-self.half :])[-self.half :]
        self.total += len(text)
        return len(text)

    def report(self):
        return {"head": self.head, "dropped": self.total - len(self.head) - len(self.tail), "tail": self.tail}


class KeepCallable(ast.NodeTransformer):
    """After `done = False`, `done(...)` still reaches the host."""

    def visit_Call(self, node):
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id in functions:
            pick = ast.Call(ast.Name("__callable__", ast.Load()), [node.func, ast.Constant(node.func.id)], [])
            node.func = ast.copy_location(pick, node.func)
        return node


class KeepSpelling(ast.NodeTransformer):
    """Makes a `Written` of each decimal that would lose digits."""

    def __init__(self, code):
        self.lines = code.encode().splitlines()

    def visit_Constant(self, node):
        if not isinstance(node.value, float):
            return node
        text = self.lines[node.lineno - 1][node.col_offset : node.end_col_offset].decode()
        if not re.fullmatch(r"(0|[1-9]\d*)\.\d+", text) or (text == repr(node.value) and not text.endswith("0")):
            return node
        return ast.copy_location(ast.Call(ast.Name("__written__", ast.Load()), [ast.Constant(text)], []), node)

    def visit_MatchValue(self, node):
        """A pattern can hold no call."""
        return node

    visit_MatchMapping = visit_MatchValue


def sleep(seconds):
    """Pyodide's own keeps a core busy, and cannot be interrupted."""
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        nap()


def start():
    global host, scope, provided, functions, stamps, numbers
    # A snapshot would give every interpreter the same numbers.
    random.seed()
    time.sleep = sleep
    os.environ.pop("_", None)
    provided = vars(builtins) | {"ActionError": ActionError, "at": At, "control": Control, "exit": sys.exit, "quit": sys.exit}
    provided["__callable__"] = lambda value, name: value if callable(value) else functions[name]
    provided["__written__"] = Written.read
    # Dataclasses and pickle look a class up by its module.
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    scope = vars(module)
    scope["__builtins__"] = provided
    host, functions, stamps, numbers = Host(scope), {}, {}, itertools.count(1)
    FOLDER.mkdir()
    os.chdir(FOLDER)
    for name in [name for name in sys.modules if name.partition(".")[0] in BRIDGES]:
        del sys.modules[name]
    sys.addaudithook(refuse_early)
    host.send({"ready": True})


def changed_files():
    changed = {}
    for path in FOLDER.rglob("*"):
        if path.is_file() and not path.is_symlink():
            name, content = str(path.relative_to(FOLDER)), path.read_bytes()
            if stamps.get(name) != hash(content):
                changed[name], stamps[name] = base64.b64encode(content).decode(), hash(content)
    return changed


def next_cell():
    global cell
    cell = host.receive()
    host.halted = False
    for name in functions:
        provided.pop(name, None)
    functions.clear()
    functions.update({name: host.function(name, signature) for name, signature in cell.functions.items()})
    provided.update({"type": type} | functions)
    for name, encoded in cell.get("files", {}).items():
        path, content = FOLDER / name, base64.b64decode(encoded)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        stamps[name] = hash(content)
    return cell.seconds


def execute(code, name):
    """Returns the value of a final expression, as a notebook does."""
    linecache.cache[name] = (len(code), None, code.splitlines(True), name)
    tree = ast.fix_missing_locations(KeepCallable().visit(KeepSpelling(code).visit(ast.parse(code, name))))
    last = tree.body.pop().value if tree.body and isinstance(tree.body[-1], ast.Expr) else ast.Constant(None, lineno=1, col_offset=0)
    statements, expression = compile(tree, name, "exec"), compile(ast.Expression(last), name, "eval")
    exec(statements, scope)
    return eval(expression, scope)


def describe(error, name):
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == name]
    unparsed = isinstance(error, SyntaxError) and not lines
    try:
        text = error.msg if unparsed else "".join(traceback.TracebackException.from_exception(error).format_exception_only())
    except Exception:
        text = ""
    kind = type(error).__name__
    # urllib wraps the refusal in an error of its own.
    barred = next((cause for cause in (error, error.__context__) if isinstance(cause, Barred)), None)
    if barred:
        kind, text = "Barred", str(barred)
    line = (error.lineno if unparsed else lines[-1] if lines else None) or 0
    return {"type": kind, "text": re.sub(rf"^[\w.]*{re.escape(kind)}\b:? ?", "", text).strip()[:1000], "line": line}


def run_cell():
    name, output, result = f"<cell {next(numbers)}>", Output(cell.limit), {}
    sys.stdin, sys.stdout, sys.stderr = io.StringIO(), output, output
    try:
        value = execute(cell.code, name)
        if value is not None:
            echo = Output(cell.limit)
            echo.write(value if isinstance(value, str) else repr(value))
            result["echo"] = echo.report()
    except Halt:
        pass
    except BaseException as error:
        result["error"] = describe(error, name)
    if "files" in cell:
        result["files"] = changed_files()
    host.send({"output": output.report(), **result})
