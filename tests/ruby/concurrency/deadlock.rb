begin
  Thread.new { Queue.new.pop }.join
rescue Exception => error
  p error.class, error.message.lines.first.chomp
end
