module cli

gop 1.0

project *_app.gox App cli

// `-embed` lets a command read its parent's fields, as `Cmd_book.Format`.
class -embed -prefix=Cmd_ *_cmd.gox Command
