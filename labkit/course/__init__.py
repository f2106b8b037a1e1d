"""The course: its lessons, exercises, quiz, progress and the learner's workspace."""
