"""Sets of ticked documents under short keys, which fit in an address and so outlast a reload or a restart."""

import hashlib
from collections.abc import Collection

from eventmine.curation.store.codec import dumps
from eventmine.curation.workspace import Workspace, read_setting, write_setting

_SETTING = "selections"
_KEPT = 20


def remember_selection(workspace: Workspace, names: Collection[str]) -> str:
    key = hashlib.blake2b(dumps(sorted(names)).encode(), digest_size=6).hexdigest()
    with workspace.writing() as connection:
        others = [pair for pair in read_setting(connection, _SETTING, []) if pair[0] != key]
        write_setting(connection, _SETTING, [(key, sorted(names)), *others][:_KEPT])
    return key


def recall_selection(workspace: Workspace, key: str) -> list[str] | None:
    """None once later selections have taken its place."""
    return dict(workspace.setting(_SETTING, [])).get(key)
