["/(?<=a*)b/", "/\\p{Nothing}/", "/(?<a>.)\\k<b>/"].each do |literal|
  eval("puts :ran\ndef never_called = #{literal}", nil, "faulty.rb")
rescue SyntaxError => error
  puts error.class, error.message[/faulty.rb:\d+/]
end
