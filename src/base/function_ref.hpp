// A borrowed callable, for passing a lambda down through code that is not a template.
#pragma once

#include <concepts>
#include <utility>

namespace sonde::detail {

template <class Signature>
class FunctionRef;

template <class R, class... Args>
class FunctionRef<R(Args...)> {
 public:
  FunctionRef() = default;

  template <class F>
    requires(!std::same_as<F, FunctionRef>)
  FunctionRef(const F& callable)
      : callable_(&callable),
        call_([](const void* self, Args... args) -> R { return (*static_cast<const F*>(self))(args...); }) {}

  explicit operator bool() const { return call_ != nullptr; }
  R operator()(Args... args) const { return call_(callable_, args...); }

 private:
  const void* callable_ = nullptr;
  R (*call_)(const void*, Args...) = nullptr;
};

}  // namespace sonde::detail
