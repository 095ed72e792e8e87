"""One call from R: read its arguments, run it, and prepare its answer."""

from functools import reduce
from importlib import import_module
from typing import Any

from omicsprior._from_r.incoming import from_r, release
from omicsprior._from_r.outgoing import slots, to_r


def answer(request: dict[str, Any]) -> Any:
    """`name` is a path such as "tl.fit", or "_from_r.files:read" for a private module.

    A call that `writes` a key changes its first argument, and answers with the slots it filled.
    """
    module, _, name = request["name"].rpartition(":")
    start = import_module(f"omicsprior.{module}" if module else "omicsprior")
    function: Any = reduce(getattr, name.split("."), start)
    arguments = from_r(request["arguments"])
    value = function(*arguments, **from_r(request["options"]))
    reply = slots(arguments[0], request["writes"]) if request.get("writes") else to_r(value)
    for argument in arguments:
        release(argument)
    return reply
