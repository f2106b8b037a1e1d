"""For each exercise: another correct answer, and typical mistakes.

A mistake is (text in the solution, what a learner writes there, part of the feedback).
"""

from textwrap import dedent


def server(code, imports=""):
    """A server in another style than the solutions': other names, other documents."""
    return (
        f"{imports}\nfrom mcp.server import MCPServer\n"
        "from mcp.server.mcpserver.exceptions import *\napp = MCPServer('mine')\n"
        "FILES = {'甲 乙.txt': '風扇很熱。', 'notes': 'One two. Three Four five.'}\n"
        f"{dedent(code)}\napp.run()\n"
    )


READER = """
    @app.tool(name="read_doc_contents", description="讀取")
    async def get(doc_id: str = Field(description="檔名")):
        try:
            return FILES[doc_id]
        except KeyError:
            raise ToolError("沒有。有：" + "、".join(FILES))
"""
EDITOR = """
    @app.tool(name="edit_document")
    def change(doc_id: str, old_str: str, new_str: str):
        pieces = FILES.get(doc_id, "").split(old_str) if old_str else []
        if len(pieces) != 2:
            raise ToolError(f"found {len(pieces) - 1} matches")
        FILES[doc_id] = new_str.join(pieces)
        return {"ok": True}
"""
RESOURCES = """
    app.resource("docs://documents", name="x", mime_type="application/json")(lambda: sorted(FILES))
    @app.resource("docs://documents/{name}", mime_type="text/markdown")
    def one(name):
        if name in FILES:
            return FILES[name]
        raise ResourceError("gone")
"""
FORMAT = """
    @app.prompt()
    def format(doc_id):
        if doc_id not in FILES:
            raise MCPError(-32602, "沒有")
        return [{"role": "user", "content": "用edit_document把" + doc_id + "改成markdown"}]
"""
IMPORTS = "from pydantic import Field\nfrom mcp import MCPError"


def low_level(handlers):
    return (
        "import asyncio\nfrom mcp import stdio_server\nfrom mcp.types import *\n"
        f"{dedent(handlers)}\nfrom mcp.server import Server\nasync def go():\n"
        "    s = Server('x', on_list_tools=tools, on_call_tool=globals().get('call'))\n"
        "    async with stdio_server() as pipes:\n"
        "        await s.run(*pipes, s.create_initialization_options())\nasyncio.run(go())\n"
    )


OTHER = {
    "write-schema": """
        t = dict(name="list_issues", description="列出", input_schema={"required": ["repo"],
            "type": "object", "additionalProperties": False,
            "properties": {"limit": {"type": "integer", "minimum": 1}, "repo": {"type": "string"}}})
    """,
    "first-call": """
        async def f(c, name):
            result = await c.call_tool(arguments=dict(doc_id=name), name="read_doc_contents")
            return result.structured_content["result"]
    """,
    "order-steps": "steps = ['d', 'ｆ', 'b', 'g', 'a', 'e', 'c']",
    "call-message": """
        def f(n, name, args):
            meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28",
                    "io.modelcontextprotocol/clientCapabilities": {}}
            params = dict(_meta=meta, arguments=args, name=name)
            return dict(params=params, method="tools/call", id=n, jsonrpc="2.0")
    """,
    "find-reply": """
        f = lambda ms, n: {m["id"]: m for m in ms if {"result", "error"} & set(m)}.get(n)
    """,
    "reply-text": "f = lambda r: ''.join(getattr(b, 'text', '') for b in r.content)",
    "chat-turn": """
        async def f(m, history, words):
            history += [dict(role="user", content=[dict(type="text", text=words)])]
            async with m.client.messages.stream(model=m.name, max_tokens=99, messages=history) as s:
                answer = await s.get_final_text()
            history += [dict(role="assistant", content=answer)]
            return answer
    """,
    "read-doc-contents": server(READER, IMPORTS),
    # No dict in the file, so the check must learn the ids from the error.
    "edit-document": server(READER + EDITOR, IMPORTS).replace(
        "{'甲 乙.txt': '風扇很熱。', 'notes': 'One two. Three Four five.'}",
        "{f'{n}.md': f'第{n}份文件' for n in range(3)}",
    ),
    "search-documents": server("""
        @app.tool(description="grep")
        def grep(query: str, limit: int | None = None):
            return ", ".join([k for k in FILES if query.upper() in FILES[k].upper()][:limit])
    """),
    "bug-hunt": server(
        READER
        + EDITOR
        + "    app.add_tool(lambda doc_id: len(FILES[doc_id].split()), 'count_words')",
        IMPORTS,
    ),
    "smoke-test": """
        async def f(c, d):
            async def read():
                return (await c.read_resource("docs://documents/" + d)).contents[0].text
            await c.call_tool("edit_document", dict(doc_id=d, old_str=await read(), new_str="@@"))
            return "@@" in await read()
    """,
    "quiet-stdout": server(
        "logging.warning('hello')\napp.add_tool(lambda text: text.upper(), 'shout')",
        "import logging",
    ),
    "mcp-client": """
        import contextlib, sys, mcp
        class Mine(contextlib.AsyncExitStack):
            def __init__(self, command, args):
                super().__init__()
                self.server = mcp.StdioServerParameters(command=command, args=args)
            async def __aenter__(self):
                transport = mcp.stdio_client(self.server, sys.__stderr__)
                pipes = await self.enter_async_context(transport)
                self.s = await self.enter_async_context(mcp.ClientSession(*pipes))
                await self.s.initialize()
                return self
            async def list_tools(self, at=None):
                page = await self.s.list_tools(params=mcp.types.PaginatedRequestParams(cursor=at))
                rest = [] if page.next_cursor is None else await self.list_tools(page.next_cursor)
                return page.tools + rest
            def call_tool(self, *args):
                return self.s.call_tool(*args)
    """,
    "convert-tools": """
        keys = {"name", "description", "input_schema"}
        f = lambda tools: [tool.model_dump(include=keys, exclude_none=True) for tool in tools]
    """,
    "tool-loop": """
        import asyncio
        async def f(m, c, tools, log):
            assert len(log) < 20, "too many rounds"
            ask = m.client.messages.create
            r = await ask(model=m.name, max_tokens=999, tools=tools, messages=log)
            uses = [b for b in r.content if b.type == "tool_use"]
            if not uses:
                return r.content[-1].text
            done = await asyncio.gather(*(c.call_tool(u.name, u.input) for u in uses))
            results = [dict(type="tool_result", tool_use_id=u.id, is_error=d.is_error,
                content=[dict(type="text", text=d.content[0].text)]) for u, d in zip(uses, done)]
            more = [dict(role="assistant", content=r.content), dict(role="user", content=results)]
            return await f(m, c, tools, log + more)
    """,
    "list-resource": server(RESOURCES),
    "document-template": server(RESOURCES),
    "complete-ids": server("""
        @app.completion()
        async def suggest(_, typed, __):
            return {"values": sorted(name for name in FILES if not name.find(typed.value.lower()))}
    """),
    "read-resource": """
        import base64, json
        def parse(item):
            if not hasattr(item, "text"):
                return base64.decodebytes(item.blob.encode())
            return json.loads(item.text) if item.mime_type.endswith("json") else item.text
        async def f(c, uri):
            return list(map(parse, (await c.read_resource(uri)).contents))
    """,
    "find-mentions": """
        import re
        def f(text, ids):
            names = "|".join(map(re.escape, sorted(ids, reverse=True)))
            return set(re.findall(f"@({names})", text))
    """,
    "inject-mentions": """
        async def f(c, message, ids):
            for name in ids:
                read = await c.read_resource("docs://documents/" + name.replace("/", "%2F"))
                message += f' 附件：<document id="{name}">{read.contents[0].text}</document>'
            return message
    """,
    "format-prompt": server(FORMAT, IMPORTS),
    "own-prompt": server("""
        @app.prompt(description="翻譯")
        def 翻譯(language: str, doc_id: str):
            return f"把{doc_id}翻成{language.title()}"
    """),
    "slash-dispatch": """
        async def f(c, text):
            name, value = text.lstrip("/").split(maxsplit=1)
            [prompt] = [p for p in (await c.list_prompts()).prompts if p.name == name]
            got = await c.get_prompt(name, {prompt.arguments[0].name: value})
            return [dict(role=m.role, content=[dict(type="text", text=m.content.text)])
                    for m in got.messages]
    """,
    "who-controls": "mine = dict(D='Resource', C='prompts', B=' tool', A='RESOURCE')",
    # The other file is mcp_server.py.
    "chatbot": server(READER + EDITOR + RESOURCES + FORMAT, IMPORTS),
    "pick-primitive": server("""
        basket = set()
        app.resource("shop://list", name="basket")(lambda: " ".join(basket))
        app.add_tool(lambda name: basket.add(name), "add_item")
        app.add_tool(lambda name: name in basket, "is_listed")
        app.prompt("plan_meals")(lambda days: days)
    """),
    "narrow-tools": server("""
        todo = {}
        app.add_tool(lambda title: todo.setdefault(title, "open"), "add_task")
        app.add_tool(lambda: todo, "list_tasks", annotations={"readOnlyHint": True})
        @app.tool()
        def delete_task(title):
            if not todo.pop(title, None):
                raise ToolError("unknown")
    """),
    "answer-elicitation": """
        from mcp import types
        async def f(_, p):
            form = p.requested_schema
            if form.get("required"):
                return types.ElicitResult(action="decline")
            content = {k: v["default"] for k, v in form["properties"].items()}
            return types.ElicitResult(action="accept", content=content)
    """,
    "confirm-delete": server(
        """
        class Form(BaseModel):
            sure: bool
        @app.tool()
        def list_documents():
            return list(FILES)
        ask = Resolve(lambda doc_id: Elicit(doc_id + "？", Form))
        @app.tool()
        def delete_document(doc_id: str, said: Annotated[ElicitationResult[Form], ask]):
            if said.action == "accept" and said.data.sure:
                del FILES[doc_id]
        """,
        "from typing import Annotated\nfrom pydantic import BaseModel\n"
        "from mcp.server.mcpserver import *",
    ),
    "low-level-list": low_level("""
        async def tools(*_):
            fields = {"to": {"type": "string", "pattern": "^[CF]$"}, "degrees": {"type": "number"}}
            schema = dict(type="object", properties=fields, required=list(fields))
            tool = Tool(name="convert", description="x", input_schema=schema)
            return ListToolsResult(tools=[tool])
    """),
    "low-level-call": low_level("""
        async def tools(*_):
            return ListToolsResult(tools=[Tool(name="convert", input_schema={"type": "object"})])
        async def call(_, p):
            match p.arguments:
                case {"degrees": int(d) | float(d), "to": "C" | "F" as to}:
                    value = round(d * 1.8 + 32 if to == "F" else (d - 32) / 1.8, 2)
                    return CallToolResult(content=[TextContent(text=f"約{value}度")])
            return CallToolResult(content=[TextContent(text="需要degrees和to")], is_error=True)
    """),
    "raw-request": """
        import json
        def f(p, message):
            print(json.dumps(message), file=p.stdin, flush=True)
            while "method" in (line := json.loads(p.stdout.readline())):
                pass
            return line
    """,
    "raw-handshake": """
        def f(name):
            me = dict(version="9", name=name)
            hello = dict(clientInfo=me, capabilities={}, protocolVersion="2025-06-18")
            return (dict(jsonrpc="2.0", id="a", method="initialize", params=hello),
                    dict(jsonrpc="2.0", method="notifications/initialized", params={}))
    """,
    "safe-path": """
        import os
        def f(root, name):
            steps = os.path.relpath(os.path.realpath(os.path.join(root, name)), root).split(os.sep)
            if all(step[0] != "." for step in steps):
                return os.path.join(root, *steps)
    """,
    "config-entry": """
        import os, sys
        f = lambda *paths: dict(command=sys.executable, args=["-u", *map(os.path.abspath, paths)])
    """,
}

CHECKS_IN_EDIT = ("    # str.replace never", "    docs[doc_id] = ")

MISTAKES = {
    "write-schema": [
        ('"integer"', '"int"', "not JSON Schema"),
        ('["repo"]', '["repo", "limit"]', "good call. It refused"),
    ],
    "first-call": [
        (": doc_id}", ': "plan.md"}', "but that document says"),
        (".content[0].text", "", "Return only the text"),
        ("await ", "", "Is an `await` missing?"),
    ],
    "order-steps": [("DFB", "DBF", "B before F"), ("GAE", "GE", "once each")],
    "call-message": [
        ('"tools/call"', "tool", "Which method"),
        ('"arguments": a', '"args": a', "keys inside `params`"),
    ],
    "find-reply": [
        (' and "method" not in message', "", "You returned a request"),
        ('.get("id")', '["id"]', "KeyError"),
    ],
    "reply-text": [
        (' if block.type == "text"', "", "AttributeError"),
        ("in reply.content", "in reply.content[:1]", "a thinking block"),
    ],
    "chat-turn": [
        ("messages.append(reply.to_param())", "", "not the model's reply"),
        ("messages=messages", "messages=messages[-1:]", "whole history"),
    ],
    "read-doc-contents": [
        ("@mcp.tool()", "", "@mcp.tool()"),
        ("raise ToolError", "return str", "reported success"),
    ],
    "edit-document": [
        (CHECKS_IN_EDIT, "", "would believe that the edit happened"),
        (
            'raise ToolError(f"old_str is not',
            'raise ValueError(f"old_str is not',
            "ValueError: old",
        ),
        ("> 1:", "> 99:", "twice"),
        ("docs[doc_id] = text", "text = text", "has not changed"),
    ],
    "search-documents": [
        ("query.lower() in text.lower()", "query in text", "Ignoring letter case"),
        ("int = 2", "int", "requires `limit`"),
    ],
    "bug-hunt": [
        ("raise ToolError(f", "raise LookupError(f", "would learn nothing"),
        ("@mcp.tool()  #", "#", "no `count_words`"),
    ],
    "smoke-test": [
        ("after.content[0].text == new", "not after.is_error", "loses every edit"),
        ("before.content[0].text", '"basin"', "not True"),
    ],
    "quiet-stdout": [
        ("file=sys.stderr", "flush=True", "Stdout belongs to the protocol"),
        ("print(", "# print(", "stderr is empty"),
    ],
    "mcp-client": [
        ("cursor is None", "not cursor", "only the first"),
        ("return await self", "return self", "coroutine"),
    ],
    "convert-tools": [
        (' or ""', "", "description: must be a str"),
        ('"input_schema":', '"inputSchema":', "input_schema: this field is required"),
    ],
    "tool-loop": [
        ('"content": results}', '"content": results[:1]}', "has no tool_result"),
        ("range(10)", "range(999)", "past ten rounds"),
        ("result.is_error", "False", "Set `is_error`"),
        ("messages.append(reply.to_param())", "", "has no tool_use"),
    ],
    "list-resource": [
        (', mime_type="application/json"', "", "MIME type"),
        ("list(docs)", '", ".join(docs)', "not JSON"),
    ],
    "document-template": [
        ("raise ResourceNotFoundError", "raise ValueError", "The reason is lost"),
        ("/{doc_id}", "/{id}", "Mismatch between URI parameters"),
    ],
    "complete-ids": [
        (" if doc_id.startswith(argument.value)", "", "do not start"),
        ("argument.value", "argument.name", "should offer"),
    ],
    "read-resource": [
        ("result.contents:", "result.contents[:1]:", "one value for each"),
        ('item.mime_type == "application/json"', 'item.text[0] in "[{"', "is right"),
    ],
    "find-mentions": [
        ('" in text:', '" in text.split():', "What is in @"),
        ("reverse=True", "reverse=False", ".bak`"),
    ],
    "inject-mentions": [
        ("[*parts, question]", "parts", "question is not in"),
        (', safe=""', "", "MCPError"),
    ],
    "format-prompt": [
        ('name="format"', "", "no `format`"),
        ("f'Rewrite", "'Rewrite", "f-string"),
    ],
    "own-prompt": [
        ("{audience}", "a child", "`audience` is not in"),
        ("@mcp.prompt()", "@mcp.tool()", "There are none"),
    ],
    "slash-dispatch": [
        ("{argument.name:", '{"doc_id":', "/tutor"),
        ("message.role", '"user"', "the roles"),
    ],
    "who-controls": [
        ('"B": "tool"', '"B": "resource"', "B is not a resource"),
        ('"prompt"', '"command"', "For C, answer"),
    ],
    "chatbot": [
        ("text, mentioned)", "text, [])", "attached nothing"),
        ("[doc_ids] =", "doc_ids = None;", "It crashed"),
    ],
    "pick-primitive": [
        ("@mcp.tool()  # it only", '@mcp.resource("shop://has/{name}")  #', "`is_listed` is a res"),
        ("@mcp.prompt()", "@mcp.tool()", "picks from a menu"),
    ],
    "narrow-tools": [
        ("read_only_hint=True", "", "not marked as read-only"),
        ("tasks.remove(title)", "pass", "The list is"),
    ],
    "answer-elicitation": [
        ('action="decline"', 'action="accept"', "should be `decline`"),
        (", content=defaults", "", "Its content is"),
    ],
    "confirm-delete": [
        ("not answer.sure", "not answer", "said no. It was deleted"),
        ('f"Delete {doc_id}?"', '"Sure?"', "which document"),
    ],
    "low-level-list": [
        ('"number"', '"integer"', "It refused"),
        ('"enum": ["C", "F"]', '"type": "string"', "allowed values"),
    ],
    "low-level-call": [
        (" or {}", "", "protocol error"),
        ("not isinstance(degrees, int | float)", "not degrees", "should have worked"),
    ],
    "raw-request": [
        (' + "\\n"', "", "end with a newline"),
        ('reply.get("id") == message["id"] and "method" not in reply', "reply", "not the reply"),
    ],
    "raw-handshake": [
        ('"method": "notif', '"id": 2, "method": "notif', "makes it a request"),
        ('"protocolVersion"', '"version"', "three keys"),
    ],
    "safe-path": [
        (").resolve()", ").absolute()", "link"),
        ('part.startswith(".")', 'part == ".env"', "hidden folder"),
    ],
    "config-entry": [
        ("sys.executable", '"python"', "another program"),
        ("str(Path(folder).resolve())", "folder", "is relative"),
    ],
}
