"""A cell that gives, as JSON, the first slip in `_source` that can be found without running it."""


def _first_slip(source):
    import ast, json

    try:
        nodes = list(ast.walk(ast.parse(source)))
        compile(source, "<script>", "exec")
    except SyntaxError as error:
        return json.dumps({"line": error.lineno, "syntax": error.msg})
    known = {"screen", "__name__", "__doc__", "__class__", *__builtins__}
    for node in nodes:
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            known.add(node.id)
        for field in ("name", "asname", "arg", "rest"):
            if isinstance(bound := getattr(node, field, None), str):
                known.add(bound.partition(".")[0])
    unknown = [(node.lineno, node.id) for node in nodes if isinstance(node, ast.Name) and node.id not in known]
    if unknown and "*" not in known:
        line, name = min(unknown)
        return json.dumps({"line": line, "name": name})


_first_slip(_source)
