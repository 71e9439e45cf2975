class Account
  attr_accessor :entries

  def initialize_copy(original)
    super
    @entries = original.entries.dup
  end

  def title = "account"
end

account = Account.new
account.entries = [1]
def account.title = "special #{super}"
account.freeze

[account.dup, account.clone, account.clone(freeze: false)].each do |copy|
  p [copy.title, copy.frozen?, copy.entries.equal?(account.entries), copy.object_id == account.object_id]
end
