reader, writer = IO.pipe
pid = fork do
  writer.set_encoding("ISO-2022-JP")
  writer << "東" << "京"
end
writer.close
p reader.read
Process.wait(pid)
