"""What a notebook shows: cards as plain HTML, and the widgets that draw the same cards."""
