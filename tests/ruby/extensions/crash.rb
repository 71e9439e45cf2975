# The expected output is Tancho's own: CRuby's report is much longer.
require_relative "support"

File.write("#{FOLDER}/faulty.c", <<~C)
  #include <ruby.h>
  static VALUE wander(VALUE self, VALUE address) { return *(volatile VALUE *)NUM2LONG(address); }
  static VALUE give_up(VALUE self) { abort(); }
  void Init_faulty(void) {
      rb_define_global_function("wander", wander, 1);
      rb_define_global_function("give_up", give_up, 0);
  }
C
require compile("faulty", "#{FOLDER}/faulty.c")
Process.setrlimit(:CORE, 0)

def crash
  reader, writer = IO.pipe
  child = fork do
    $stdout.reopen(writer)
    $stderr.reopen(writer)
    print "written before\n"
    yield
  end
  writer.close
  puts reader.read.gsub(FOLDER, "").gsub("#{__dir__}/", "").sub(/(?<=aborted) in \S+/, "").lines.first(7)
  puts Signal.signame(Process.wait2(child).last.termsig)
end

crash { wander(8) }
crash { Thread.new { give_up }.join }
