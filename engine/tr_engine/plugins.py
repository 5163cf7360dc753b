"""Python modules that add facts or tasks. Only the user names one: a rule pack or a model never does."""

import sys
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from tr_engine.errors import SetupError
from tr_engine.language.facts import Fact


def load_plugin(name: str) -> None:
    """Import a module, by its name or by the path of its .py file."""
    module = name
    if name.endswith(".py"):
        path = Path(name).resolve()
        if not path.is_file():
            raise SetupError(f"{name}: no such plugin file")
        sys.path.append(str(path.parent))
        module = path.stem
    elif not all(part.isidentifier() for part in name.split(".")):
        raise SetupError(f"{name}: a plugin is the name of a module, or the path of a .py file")
    try:
        loaded = import_module(module)
    except ModuleNotFoundError as error:
        raise SetupError(f"the plugin {name} cannot be loaded: no module named {error.name}") from None
    except SyntaxError as error:
        raise SetupError(f"{error.filename}:{error.lineno}: the plugin cannot be loaded: {error.msg}") from None
    if name.endswith(".py") and Path(loaded.__file__ or "") != path:
        raise SetupError(f"{name}: another module is already called {module}; rename the plugin")


def added_facts(facts: Iterable[Fact]) -> dict[str, str]:
    """Those facts that a plugin declared, each with the name of its module."""
    modules = {fact.name: getattr((fact.inner or fact).compute, "__module__", "") for fact in facts}
    return {name: module for name, module in modules.items() if is_plugin(module)}


def is_plugin(module: str) -> bool:
    """Whether a module is none of the engine's own."""
    return module.partition(".")[0] not in ("", "tr_engine", "functools", "operator", "builtins")
