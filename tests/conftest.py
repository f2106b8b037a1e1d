import pytest
from hypothesis import settings

from labkit.connection.client import Connection
from labkit.connection.targets import resolve

settings.register_profile("quick", derandomize=True, max_examples=150, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
async def connect():
    """`labkit.connect`, with every connection closed afterwards."""
    import labkit

    opened = []

    async def connect(*args, **options):
        opened.append(await labkit.connect(*args, **options))
        return opened[-1]

    yield connect
    for client in opened:
        await client.close()


@pytest.fixture(scope="module")
async def documents():
    """One document server for a whole module. A test that edits must undo or restart."""
    async with Connection(resolve("documents")) as client:
        yield client


@pytest.fixture(scope="module")
async def zoo():
    from helpers import ZOO

    async with Connection(resolve(ZOO)) as client:
        yield client
