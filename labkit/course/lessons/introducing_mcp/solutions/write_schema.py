list_issues_tool = {
    "name": "list_issues",
    # The model never sees the function, so this sentence is how it decides to call it.
    "description": "List the open issues of a GitHub repository.",
    "input_schema": {
        "type": "object",
        "properties": {
            "repo": {"type": "string", "description": "The repository, as owner/name."},
            "limit": {"type": "integer", "description": "The most issues to return."},
        },
        "required": ["repo"],  # limit has a default, so the model may leave it out
    },
}
