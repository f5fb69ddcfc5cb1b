// QML properties that refuse bad values, and tell their owner of a change before any handler hears of it.
// Classes that QML sees name their bases and property types in full: Qt 6.4 finds them no other way for qmllint.
#pragma once

#include <QtQml/qqmlinfo.h>

#include <QPointer>
#include <QQuaternion>
#include <QVector3D>
#include <cmath>
#include <limits>
#include <utility>

namespace sonde::qml {

/// Writes a warning that names the place of `object` in its QML file.
inline void warn(const QObject* object, const QString& message) { qmlWarning(object) << qUtf8Printable(message); }

/// The values that a number may have, ends included.
struct Range {
  double least;
  double most;
  const char* text;
};

/// The ranges that properties have.
namespace range {
inline constexpr double largest = std::numeric_limits<float>::max();
inline constexpr Range finite{-largest, largest, "finite"};
inline constexpr Range size{0, largest, "finite, and 0 or more"};
inline constexpr Range positive{std::numeric_limits<float>::min(), largest, "finite, and more than 0"};
inline constexpr Range distance{0, std::numeric_limits<double>::infinity(), "0 or more"};
inline constexpr Range lengthUnit{1e-4, 1e4, "from 0.0001 to 10000"};
inline constexpr Range slope{0, 90, "from 0 to 90"};
inline constexpr Range group{0, 31, "from 0 to 31"};
inline constexpr Range divisions{0, 1024, "from 0 to 1024"};
}  // namespace range

/// Whether a value, or each part of one, is in range. If not, warns.
template <class T>
bool accepts(const QObject* owner, const char* name, const T& value, const Range& range = range::finite) {
  const auto inRange = [&](auto... parts) {
    if (((parts >= range.least && parts <= range.most) && ...)) {
      return true;
    }
    const QString text = QStringList{QString::number(static_cast<double>(parts))...}.join(", ");
    warn(owner, QString("%1 must be %2: ignoring %3").arg(name, range.text, text));
    return false;
  };
  if constexpr (std::is_same_v<T, QVector3D>) {
    return inRange(value.x(), value.y(), value.z());
  } else if constexpr (std::is_same_v<T, QQuaternion>) {
    return inRange(value.scalar(), value.x(), value.y(), value.z());
  } else if constexpr (std::is_same_v<T, double> || std::is_same_v<T, int>) {
    return inRange(value);
  } else {
    return true;
  }
}

/// A connection that ends with its owner.
class ScopedConnection {
 public:
  ScopedConnection() = default;
  Q_DISABLE_COPY_MOVE(ScopedConnection)
  ~ScopedConnection() { reset(); }

  void reset(QMetaObject::Connection connection = {}) {
    QObject::disconnect(std::exchange(connection_, std::move(connection)));
  }

 private:
  QMetaObject::Connection connection_;
};

/// A pointer to another's object, which becomes null when that is destroyed.
template <class T>
class Reference {
 public:
  [[nodiscard]] T* get() const { return target_; }

  /// Calls `changed` if the target is a new one, and again when it is destroyed.
  template <class Changed>
  void set(T* target, const Changed& changed) {
    if (target != target_) {
      target_ = target;
      gone_.reset(target ? QObject::connect(target, &QObject::destroyed, changed) : QMetaObject::Connection());
      changed();
    }
  }

 private:
  QPointer<T> target_;
  ScopedConnection gone_;
};

}  // namespace sonde::qml

// Types cannot be put in parentheses, and clang-tidy does not apply this folder's naming to what a macro declares.
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)

/// Declares a property with its reader, writer and signal. A change calls the class's `edited()`, then the signal.
/// That carries the value, with no name: QML warns of a handler that reads a property named like a parameter.
#define SONDE_PROPERTY_IN(allowed, Type, name, ...)                        \
  Q_PROPERTY(Type name READ name WRITE name##Write NOTIFY name##Changed)   \
 public:                                                                   \
  Type name() const { return name##_; }                                    \
  void name##Write(const Type& value) {                                    \
    if (value != name##_ && accepts(this, #name, value, range::allowed)) { \
      name##_ = value;                                                     \
      edited();                                                            \
      Q_EMIT name##Changed(value);                                         \
    }                                                                      \
  }                                                                        \
  Q_SIGNAL void name##Changed(const Type&);                                \
                                                                           \
 private:                                                                  \
  Type name##_{__VA_ARGS__};

/// The same for any finite value.
#define SONDE_PROPERTY(Type, name, ...) SONDE_PROPERTY_IN(finite, Type, name, __VA_ARGS__)

/// The same for a pointer to an object.
#define SONDE_REFERENCE(Type, name)                                       \
  Q_PROPERTY(Type* name READ name WRITE name##Write NOTIFY name##Changed) \
 public:                                                                  \
  Type* name() const { return name##_.get(); }                            \
  void name##Write(Type* value) {                                         \
    name##_.set(value, [this] {                                           \
      edited();                                                           \
      Q_EMIT name##Changed();                                             \
    });                                                                   \
  }                                                                       \
  Q_SIGNAL void name##Changed();                                          \
                                                                          \
 private:                                                                 \
  Reference<Type> name##_;

// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
