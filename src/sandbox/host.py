"""The way from Python to its host: one JSON message a line, and the host's functions."""

import base64
import builtins
import datetime
import decimal
import json
import math
import os
import pathlib


class ActionError(Exception):
    """A host function failed."""


class Halt(BaseException):
    """The host has ended the cell. `except Exception` does not catch it."""


class Record(dict):
    """A dict whose keys are also attributes."""

    def __getattr__(self, name):
        if name not in self:
            raise AttributeError(f"no {name!r} among {list(self)}")
        return self[name]


class Screen(Record):
    """Gets its larger parts from the host when they are first used."""

    def __init__(self, fields, key, names):
        super().__init__(fields)
        vars(self).update(_key=key, _names=names)

    def __missing__(self, name):
        if name not in self._names:
            raise KeyError(name)
        self[name] = functions["__screen__"](self._key, name)
        return self[name]

    def __getattr__(self, name):
        if name.startswith("_") or not (name in self or name in self._names):
            raise AttributeError(f"no {name!r} among {sorted({*self, *vars(self).get('_names', [])})}")
        return self[name]

    def get(self, name, default=None):
        return self[name] if name in self or name in self._names else default

    def __str__(self):
        return self.text


class Row(list):
    """A table's row: a list of its cells, which also takes a column's name, in any case. `dict(row)` works."""

    def __init__(self, cells, columns):
        super().__init__(cells)
        self._columns = columns

    def _places(self, name):
        exact = [at for at, column in enumerate(self._columns) if column == name]
        return exact or [at for at, column in enumerate(self._columns) if column.casefold() == name.casefold()]

    def __getitem__(self, key):
        if not isinstance(key, str):
            return super().__getitem__(key)
        places = self._places(key)
        if len(places) != 1:
            raise KeyError(f"{len(places)} columns are named {key!r}, among {self._columns}")
        return self[places[0]] if places[0] < len(self) else ""

    def get(self, name, default=None):
        return self[name] if self._places(name) else default

    def keys(self):
        return [column for column in self._columns if column and self._columns.count(column) == 1]


class Table(list):
    """A list of rows, with a `label` and `columns`."""

    rows = property(lambda self: list(self))

    def __init__(self, label, columns, rows):
        super().__init__(Row(cells, columns) for cells in rows)
        self.label, self.columns = label, columns

    def __repr__(self):
        return f"Table(label={self.label!r}, columns={self.columns}, rows={list.__repr__(self)})"


class Response(Record):
    """The answer to a web request, with the names that users of `requests` expect."""

    status_code = property(lambda self: self.status)

    def json(self):
        return json.loads(self.text)

    def raise_for_status(self):
        if not self.ok:
            raise ActionError(f"HTTP {self.status}")

    def __repr__(self):
        return f"Response(status={self.status}, text={self.text[:2000]!r})"


class Control:
    def __init__(self, role=None, name=None, near=None, *, nth=None, like=None, css=None):
        near = near["id"] if isinstance(near, Record) else near
        given = {"role": role, "name": name, "near": near, "nth": nth, "like": like, "css": css}
        self.parts = {key: part for key, part in given.items() if part is not None}

    def __repr__(self):
        shown = (repr(part) if key in ("role", "name") else f"{key}={part!r}" for key, part in self.parts.items())
        return f"control({', '.join(shown)})"


class At:
    def __init__(self, description):
        self.description = description

    def __repr__(self):
        return f"at({self.description!r})"


class Written(float):
    """A float from the code's own text, which is printed and typed as it stands there: 19.90 stays 19.90."""

    text = None

    @classmethod
    def read(cls, text):
        number = cls(text)
        number.text = text
        return number

    def __str__(self):
        return self.text or repr(self)

    def __reduce__(self):
        return float, (float(self),)

    def __neg__(self):
        return Written.read(f"-{self}".removeprefix("--"))


def with_digits(value):
    """Marks the numbers whose digits would not outlast the host's reading of JSON."""
    if isinstance(value, dict):
        return {key: with_digits(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [with_digits(item) for item in value]
    if (isinstance(value, Written) and math.isfinite(value)) or (isinstance(value, int) and abs(value) >= 2**53):
        return {"$number": str(value)}
    return value


def from_json(fields):
    if list(fields) == ["$bytes"]:
        return base64.b64decode(fields["$bytes"])
    if isinstance(fields.get("$table"), dict):
        return Table(**fields["$table"])
    if isinstance(fields.get("$lazy"), dict):
        lazy = fields.pop("$lazy")
        return Screen(fields, **lazy)
    return Response(fields) if fields.pop("$response", False) else Record(fields)


def to_json(value):
    if isinstance(value, Control):
        return {"$control": with_digits(value.parts)}
    if isinstance(value, At):
        return {"$at": value.description}
    if isinstance(value, (bytes, bytearray)):
        return {"$bytes": base64.b64encode(value).decode()}
    if isinstance(value, (datetime.date, datetime.time)):
        return value.isoformat()
    if isinstance(value, decimal.Decimal):
        return {"$number": f"{value:f}"} if value.is_finite() else float(value)
    if isinstance(value, pathlib.PurePath):
        return str(value)
    if hasattr(value, "__iter__"):
        return with_digits(list(value))
    raise TypeError(f"{type(value).__name__} is not JSON")


class Host:
    def __init__(self, scope):
        self.scope = scope
        self.halted = False
        # Code that writes to a standard descriptor must not reach the channel by accident.
        self.incoming, self.outgoing = open(os.dup(0), "rb"), open(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        for descriptor in (0, 1, 2):
            os.dup2(nowhere, descriptor)

    def send(self, message):
        self.outgoing.write(json.dumps(message, default=to_json, allow_nan=False).encode() + b"\n")
        self.outgoing.flush()

    def receive(self):
        message = json.loads(self.incoming.readline(), object_hook=from_json)
        self.scope.update(message.get("variables", {}))
        return message

    def function(self, name, signature):
        def call(*args, **keywords):
            if not self.halted:
                self.send({"call": name, "args": with_digits(args), "keywords": with_digits(keywords)})
                reply = self.receive()
                self.halted = "halt" in reply
            if self.halted:
                raise Halt
            if "error" in reply:
                raise ActionError(reply["error"])
            return reply.get("value")

        call.__name__ = call.__qualname__ = name
        call.__doc__ = signature
        return TypeOrCall(call) if name == "type" else call


class TypeOrCall:
    """Python's `type` in every use but a call with two arguments or with keywords."""

    def __init__(self, call):
        self._call = call

    def __call__(self, *args, **keywords):
        return (self._call if keywords or len(args) == 2 else builtins.type)(*args, **keywords)

    def __getattr__(self, name):
        return getattr(builtins.type, name)

    def __getitem__(self, item):
        return builtins.type[item]

    def __instancecheck__(self, value):
        return isinstance(value, builtins.type)

    def __subclasscheck__(self, value):
        return issubclass(value, builtins.type)

    def __mro_entries__(self, bases):
        return (builtins.type,)
