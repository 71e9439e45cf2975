# A server with forked workers and threads, which needs no gem. USR1 replaces its workers one at a time.
require "erb"
require "json"
require "socket"
require "timeout"

WORKERS = 2
PATIENCE_SECONDS = 2
PAGE = ERB.new("<ul><% rows.each do %><li><%= ERB::Util.h(it[:name]) %>: <%= it[:price].round(2) %><% end %></ul>")

def body_for(path)
  rows = Array.new(20) { { name: "<#{path}> é #{it}", price: it * 1.1 } }.sort_by { -it[:price] }
  path.start_with?("/api") ? JSON.generate(rows) : PAGE.result(binding)
end

def converse(client)
  until $is_stopping
    head = Timeout.timeout(PATIENCE_SECONDS) { client.gets("\r\n\r\n") } or break
    body = body_for(head[/\AGET (\S+) HTTP/, 1] || break)
    client.write("HTTP/1.1 200 OK\r\nContent-Length: #{body.bytesize}\r\n\r\n#{body}")
  end
rescue Timeout::Error
  client.write_nonblock("HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n", exception: false)
rescue SystemCallError
  nil
ensure
  client.close
end

def start_worker(listener)
  fork do
    trap(:TERM) { raise StopIteration }
    loop { Thread.new(listener.accept) { converse(it) } }
    $is_stopping = true
    (Thread.list - [Thread.current]).each { it.join(PATIENCE_SECONDS) }
  end
end

listener, (events, announcer) = TCPServer.new("127.0.0.1", 0), IO.pipe
%w[CHLD USR1 TERM].each { |signal| trap(signal) { announcer.puts(signal) } }
workers = Array.new(WORKERS) { start_worker(listener) }
puts "Listening on http://127.0.0.1:#{listener.addr[1]}"
$stdout.flush

until (event = events.gets(chomp: true)) == "TERM"
  workers.map! do |worker|
    Process.kill(:TERM, worker) if event == "USR1"
    Process.wait(worker, event == "USR1" ? 0 : Process::WNOHANG) ? start_worker(listener) : worker
  end
end
Process.kill(:TERM, *workers)
Process.waitall
