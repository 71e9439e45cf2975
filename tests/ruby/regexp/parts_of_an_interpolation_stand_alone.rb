def attempt
  p yield
rescue StandardError, SyntaxError => error
  puts "#{error.class}: #{error.message}"
end

tail = "\\"
attempt { /#{tail}d/ }
half = '\xE3'
attempt { /#{half}#{half}/ }
attempt { eval('/\xC3#{}\xA9/', nil, "text") }
byte = /\xFF/n
attempt { /start#{byte}/.encoding }
attempt { /\u00E9#{byte}/ }
comment = /a # \u is no escape here
/x
attempt { /#{comment}b/.match?("ab") }
attempt { eval('/\p{Katakana}/'.encode("EUC-JP")).match?("カ".encode("EUC-JP")) }
