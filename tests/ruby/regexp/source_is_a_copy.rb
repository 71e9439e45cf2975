pattern = /a/
pattern.source << "b"
p pattern, pattern.source, pattern.source.frozen?
