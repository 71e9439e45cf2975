def Warning.warn(message, category: nil) = puts(message.gsub(__FILE__, "FILE"))

def attempt
  p yield
rescue StandardError, SyntaxError => error
  puts "#{error.class}: #{error.message}"
end

class Account
  def code = :public
end

module Secrets
  refine Account do
    LIMIT = 3
    def richer_than?(other) = other.balance < balance
    protected def balance = 1
    private def code = :private
  end
end

p Secrets::LIMIT
1.times { using Secrets }
attempt { Account.new.richer_than?(Account.new) }
attempt { Account.new.public_send(:code) }
attempt { [Account.new].map(&:code) }
