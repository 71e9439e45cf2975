class Tidy < StandardError
  def set_backtrace(lines) = super(lines.grep_v(/internals/))
end

def internals = raise(Tidy)
def entry = internals

begin
  entry
rescue Tidy => error
  puts error.backtrace.map { it[/'.*/] }
  puts((raise error rescue $!.backtrace.size))
end
