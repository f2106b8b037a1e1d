def reply_text(reply):
    # By type, not by position: the first block may be the model's thinking.
    return "\n".join(block.text for block in reply.content if block.type == "text")
