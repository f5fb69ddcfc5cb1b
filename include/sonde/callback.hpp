// A callable that is owned without allocating.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace sonde {

template <class Signature>
class Callback;

/// Like `std::function`, but it keeps its copy of the callable inline, so it neither allocates nor dangles.
template <class R, class... Args>
class Callback<R(Args...)> {
 public:
  /// The most that a callable may capture, in bytes. Pass a larger one through `std::ref`.
  static constexpr std::size_t capacity = 128;

  // The storage stays uninitialised: most queries have no callback, and clearing it would cost every one of them.
  // NOLINTBEGIN(modernize-use-equals-default)
  Callback() {}

  template <class F>
    requires(!std::same_as<F, Callback> && std::is_invocable_r_v<R, F&, Args...>)
  Callback(F callable) {
    static_assert(sizeof(F) <= capacity && alignof(F) <= alignof(std::max_align_t),
                  "this callable is too large: capture by reference, or pass std::ref(callable)");
    if constexpr (std::is_pointer_v<F> || requires { callable.target_type(); }) {
      if (!callable) {
        return;
      }
    }
    ::new (storage_.data()) F(std::move(callable));
    operations_ = &operations_of<F>;
  }

  Callback(const Callback& other) { copy(other); }
  // NOLINTEND(modernize-use-equals-default)

  Callback& operator=(const Callback& other) {
    if (this != &other) {
      clear();
      copy(other);
    }
    return *this;
  }

  ~Callback() { clear(); }

  explicit operator bool() const { return operations_ != nullptr; }
  R operator()(Args... args) const { return operations_->call(storage_.data(), std::forward<Args>(args)...); }

 private:
  struct Operations {
    R (*call)(void*, Args...);
    void (*copy)(void*, const void*);
    void (*destroy)(void*);
  };

  template <class F>
  static constexpr Operations operations_of{
      [](void* self, Args... args) -> R { return (*static_cast<F*>(self))(std::forward<Args>(args)...); },
      [](void* to, const void* from) { ::new (to) F(*static_cast<const F*>(from)); },
      [](void* self) { std::destroy_at(static_cast<F*>(self)); }};

  void copy(const Callback& other) {
    if (other) {
      other.operations_->copy(storage_.data(), other.storage_.data());
      operations_ = other.operations_;
    }
  }

  void clear() {
    if (operations_ != nullptr) {
      std::exchange(operations_, nullptr)->destroy(storage_.data());
    }
  }

  const Operations* operations_ = nullptr;
  alignas(std::max_align_t) mutable std::array<std::byte, capacity> storage_;
};

}  // namespace sonde
