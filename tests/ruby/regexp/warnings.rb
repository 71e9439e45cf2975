def Warning.warn(message, **) = puts(message[/warning: (.*)/, 1])

[false, true].each do |verbose|
  $VERBOSE = verbose
  ['[a-c-e]', '[]a]', '[-a-]', '[aa]', '[\w\d]', '[\s\S]', '\y'].each { Regexp.new(it) }
end
['a]', '(?:a+)?', 'a**', '(?:a+)??', 'a++', '(?-mix:a+)?', '(?<n>a)(b+)?'].each { Regexp.new(it) }
