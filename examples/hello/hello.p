say "hello world"
