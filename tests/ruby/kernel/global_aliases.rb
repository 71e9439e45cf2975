def read = $nickname

p defined?($name), read
$name = :first
alias $nickname $name
p read
trace_var(:$name) { |value| p [:assigned, value] }
$nickname = :second
untrace_var(:$name)
$name = :third
p read

begin
  $LOAD_PATH = []
rescue NameError => error
  puts error.message
end
