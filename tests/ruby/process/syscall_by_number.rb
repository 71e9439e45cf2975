def attempt
  p yield
rescue StandardError, SyntaxError => error
  puts "#{error.class}: #{error.message}"
end

GETPID, GETCWD, CLOSE = RUBY_PLATFORM.start_with?("x86_64") ? [39, 79, 3] : [172, 17, 57]

p syscall(GETPID) == Process.pid
buffer = " " * 4096
p buffer[0, syscall(GETCWD, buffer, buffer.size) - 1] == Dir.pwd
attempt { syscall(CLOSE, -1) }
attempt { syscall }
attempt { syscall(GETCWD, "frozen".freeze, 1) }
