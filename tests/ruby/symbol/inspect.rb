p %w[a a? a= a?b @a @@a @1 $a $1 $-w $~ [] []= <=> +@ && = 9a A].map(&:to_sym), :"", :"a b"
p :b <=> :a, :abc[1..], :az.succ, :upcase.to_proc.equal?(:upcase.to_proc), :a.name.equal?(:a.name)
