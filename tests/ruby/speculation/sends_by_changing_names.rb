class Service
  def one(n) = n + 1
  def two(n, by: 2) = n * by
  def three(n) = yield(n)
  def method_missing(name, *) = name == :ghost ? :ghost : super
  private def hidden(n) = -n
end

def ask(service, name, n)
  [service.send(name, n) { it + 3 }, (service.public_send(name, n) { it + 4 } rescue $!.class)]
end

service = Service.new
p (0...6000).map { ask(service, %i[one two three hidden ghost][it % 5], 5) }.uniq
p ask(service, "one", 1), (ask(service, :absent, 1) rescue $!.class), (ask(service, 7, 1) rescue $!.message)
Service.class_eval { public :hidden; private :one; def two(n) = :changed }
p %i[one two hidden].map { ask(service, it, 5) }
