"""Reads a reference script on standard input, and prints its calls as JSON, each with the control that it names."""
import ast
import json
import sys

source = sys.stdin.read()
calls = []
for statement in ast.parse(source).body:
    call = statement.value
    if call.func.id in ("done", "fail"):
        call = call.args[0]
        if not isinstance(call, ast.Call):
            continue
    first = call.args[0] if call.args else None
    control = first if isinstance(first, ast.Call) else None
    texts = [*(control.args[1:] if control else call.args[:1]), *(one.value for one in (control.keywords if control else []))]
    words = next((one.value for one in texts if isinstance(getattr(one, "value", None), str)), "")
    calls.append({
        "name": call.func.id,
        "text": ast.unparse(call),
        "role": control.args[0].value if control else None,
        "words": max(words.split("{}"), key=len),
    })
print(json.dumps(calls))
