def attempt
  yield
rescue IOError, SystemCallError, ArgumentError => error
  puts "#{error.class}: #{error.message}"
end

reader, writer = IO.pipe
attempt { reader.write("x") }
attempt { writer.gets }
attempt { reader.read_nonblock(1) }
reader.timeout = 0.001
attempt { reader.getc }
reader.close
attempt { reader.read }
attempt { writer.write("x") }
attempt { IO.allocate.read }
attempt { File.open(__FILE__, "rw") }
attempt { File.read("/no/such/file") }
