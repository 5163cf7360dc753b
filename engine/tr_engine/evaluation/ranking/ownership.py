"""Which rules of a pack are a site's own."""

from functools import lru_cache

from tr_engine.cascade.pack import Pack
from tr_engine.cascade.pack_folders import PackFolder
from tr_engine.language import syntax
from tr_engine.language.rule import Rule
from tr_engine.locations import SHIPPED_RULES


@lru_cache(maxsize=2)
def own_rules(pack: Pack) -> set[Rule]:
    """Those that are not shipped. In a copy of the shipped pack, they are the ones that are new or edited."""
    unshipped = {rule for rule in pack.rules() if not rule.is_shipped}
    if all(rule.file.level for rule in unshipped):
        return unshipped
    shipped = {_gist(block) for file in PackFolder.open(SHIPPED_RULES).read() for block in file.tree.blocks}
    return {rule for rule in unshipped if rule.file.level or _gist(rule.block) not in shipped}


def _gist(block: syntax.Block) -> tuple[str, ...]:
    return block.name, block.digest, *(it.text for it in block.examples)
