p defined?(ErrorHighlight)
begin
  [1].sum.nothing(2)
rescue NameError => error
  p ErrorHighlight.spot(error).slice(:first_lineno, :first_column, :last_column)
  puts error.detailed_message(highlight: false, did_you_mean: false)
end
p system(RbConfig.ruby, "--disable-error_highlight", "-e", "exit !defined?(ErrorHighlight)")
