reader, writer = IO.pipe
producer = Thread.new do
  writer.write("x" * 300_000)
  writer.close
end
p reader.read.size
producer.join

reader, writer = IO.pipe
blocked = Thread.new do
  reader.gets
rescue IOError => error
  error.message
end
Thread.pass until blocked.stop?
reader.close
p blocked.value, writer.closed?
