"""The resources that `@` can name, gathered from any server."""

import contextlib
import json
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from mcp import MCPError, types
from mcp.shared.uri_template import InvalidUriTemplate, UriTemplate

from labkit.connection.client import Connection
from labkit.connection.listing import all_resources, all_templates, completions

MAX_NAME = 300


def fold(text: str) -> str:
    """Letter case and full-width forms make no difference to a name."""
    return unicodedata.normalize("NFKC", text).casefold()


@dataclass(slots=True, eq=False)
class Document:
    name: str
    client: Connection
    value: str  # a URI, or what goes into the template
    template: UriTemplate | None = None

    @property
    def uri(self) -> str:
        if self.template is None:
            return self.value
        return self.template.expand({self.template.variable_names[0]: self.value})


class Documents:
    """Direct resources by name, and for each one-variable template, the values it takes."""

    def __init__(self) -> None:
        self.by_name: dict[str, Document] = {}
        self._by_folded: dict[str, Document] = {}
        self._by_uri: dict[str, Document] = {}
        self._longest = 0
        self._templates: list[tuple[Connection, UriTemplate]] = []
        self._partly_known: list[tuple[str, Connection, UriTemplate]] = []

    async def load(self, server: str, client: Connection) -> None:
        direct = {resource.uri: resource for resource in await all_resources(client)}
        for listed in await all_templates(client):
            with contextlib.suppress(InvalidUriTemplate):
                template = UriTemplate.parse(listed.uri_template)
                self._templates.append((client, template))
                if len(template.variable_names) != 1:
                    continue
                # docs://documents is the index of docs://documents/{doc_id}, if it lists strings.
                index = listed.uri_template.partition("{")[0].rstrip("/")
                values = await _read_index(client, index) if index in direct else None
                if values is None:
                    values = await _complete(client, template, "")
                    self._partly_known.append((server, client, template))
                else:
                    del direct[index]
                for value in values:
                    self.add(server, Document(value, client, value, template))
        for uri, resource in direct.items():
            self._by_uri[uri] = Document(resource.name or uri, client, uri)
            self.add(server, self._by_uri[uri])

    async def ask_about(self, typed: str) -> None:
        """A server completes at most 100 values at a time, so ask it about these letters."""
        for server, client, template in self._partly_known:
            for value in await _complete(client, template, typed):
                self.add(server, Document(value, client, value, template))

    def add(self, server: str, document: Document) -> None:
        """The first to take a name keeps it. Others get their server's name, or their URI."""
        for name in (document.name, f"{server}:{document.name}", None):
            name = name or document.uri
            if (other := self.by_name.get(name)) is None:
                document.name = name
                self.by_name[name] = document
                self._by_folded.setdefault(fold(name), document)
                self._longest = min(max(self._longest, len(name)), MAX_NAME)
                return
            if other.client is document.client and other.uri == document.uri:
                return

    def get(self, name: str) -> Document | None:
        return self.by_name.get(name) or self._by_folded.get(fold(name))

    def get_by_uri(self, uri: str) -> Document | None:
        matches = (client for client, template in self._templates if template.match(uri))
        client = next(matches, None)
        return self._by_uri.get(uri) or (Document(uri, client, uri) if client else None)

    def starting(self, text: str, at: int) -> Iterator[tuple[Document, int]]:
        """Each document whose name stands in `text` at `at`, longest first, with its end."""
        for end in range(min(len(text), at + self._longest), at, -1):
            if document := self.get(text[at:end]):
                yield document, end

    def search(self, typed: str, limit: int) -> list[Document]:
        """The exact name, then names that start with `typed`, then those that contain it."""
        wanted, names = fold(typed), self._by_folded
        found = [name for name in names if wanted in name] if wanted else list(islice(names, limit))
        exact = [wanted] if wanted in names else []
        starts = (name for name in found if name.startswith(wanted) and name != wanted)
        inside = (name for name in found if not name.startswith(wanted) and " " not in wanted)
        return [names[name] for name in islice(chain(exact, starts, inside), limit)]


async def _read_index(client: Connection, uri: str) -> list[str] | None:
    with contextlib.suppress(MCPError, ValueError):
        match (await client.read_resource(uri)).contents:
            case [types.TextResourceContents(text=text)]:
                values = json.loads(text)
                if isinstance(values, list) and all(isinstance(value, str) for value in values):
                    return values
    return None


async def _complete(client: Connection, template: UriTemplate, typed: str) -> list[str]:
    ref = types.ResourceTemplateReference(uri=str(template))
    return (await completions(client, ref, template.variable_names[0], typed)).values
