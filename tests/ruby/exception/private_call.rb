p((absent(1) rescue $!.private_call?))
p((1.absent rescue $!.private_call?))
p((1.send(:absent) rescue $!.private_call?))
p((1.puts rescue $!.private_call?))
