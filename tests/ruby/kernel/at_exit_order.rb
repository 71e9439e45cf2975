at_exit { p [:last, $!.class, $!.status] }
at_exit do
  at_exit { p :nested }
  p :first
end
exit
