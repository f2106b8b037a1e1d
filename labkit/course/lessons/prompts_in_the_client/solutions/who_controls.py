primitives = {
    "A": "resource",  # the application fills its own sidebar
    "B": "tool",  # it only reads, but the model decides when
    "C": "prompt",  # the user picks a tested instruction
    "D": "resource",  # the application attaches it, by a rule of its own
}
