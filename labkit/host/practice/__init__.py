"""The practice model: a few rules behind the Messages API, for learners with no key."""

LABEL = "[Practice model, rule-based]"  # starts every reply
