# The search starts as near to the end as the longest match allows.
patterns = [/(?:ing|ed|s)\z/, /(?:ing|é)\Z/, /é{1,2}\z/, /(a|bc)(?:d|éf)?\z/, /ss\z/i, /.s\z/, /[^a]\z/, /\z/, /\Z/, /(?<=é)s\z/]
texts = ["", "s", "walking", "walking\n", "cafés", "café\n", "ééé", "xbcéf", "Maß", "😀s", "a😀"]
patterns.each { |pattern| p [pattern, texts.map { it.index(pattern) }] }
