# An IO goes on working when another IO's `reopen` puts a pipe where its socket was.
require "socket"

socket, peer = UNIXSocket.pair
reader, writer = IO.pipe
socket.write("first")
IO.for_fd(socket.fileno, autoclose: false).reopen(writer)
socket.write("second")
p peer.readpartial(10), reader.readpartial(10)
