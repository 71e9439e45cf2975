# The escapes are ASCII unless (?u) widens them. POSIX brackets and \b are Unicode unless (?a) narrows them.
text = "née ٣4\u00a0x"
[/\w+/, /(?u)\w+/, /[[:alpha:]]+/, /(?a)[[:alpha:]]+/, /\d/, /[[:digit:]]/, /\s/, /[[:space:]]/, /\b\w/, /(?a)\b\w/,
 /[^\W\d]+/i, /\h/].each { |pattern| p text.scan(pattern) }
