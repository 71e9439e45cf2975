module Fuzz
  CPU_SECONDS = 3

  # A way to run Ruby: a command and its options.
  Engine = Data.define(:command) do
    # What each of `programs` prints, without the addresses of objects.
    def run(programs, seconds: CPU_SECONDS)
      IO.popen([*command, File.join(__dir__, "executor.rb"), seconds.to_s], "r+b") do |pipe|
        pipe.write(programs.join("\0"))
        pipe.close_write
        outputs = pipe.read.gsub(/(?<=:0x)\h{16}/, "").split("\0")
        outputs.size == programs.size ? outputs : raise("#{self} stopped early: #{outputs.last}")
      end
    end

    def to_s = command.join(" ")
  end
end
