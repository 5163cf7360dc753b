import shutil

import pytest


@pytest.fixture(scope="session")
def small_corpora(root, tmp_path_factory):
    """Two folders with three of the shipped notes each."""
    notes = sorted((root / "corpus").glob("medicine-*.note"))
    folders = [tmp_path_factory.mktemp("corpora") / name for name in ("seen", "unseen")]
    for folder, some in zip(folders, (notes[:3], notes[3:6]), strict=True):
        folder.mkdir()
        for note in some:
            shutil.copy(note, folder)
    return folders
