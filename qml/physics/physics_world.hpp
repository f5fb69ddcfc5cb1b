// The world as QML sees it: its settings and its queries.
#pragma once

#include <QAbstractAnimation>
#include <QQmlParserStatus>
#include <memory>

#include "hits.hpp"

namespace sonde::qml {

/// Simulates the bodies under its `scene`, and answers queries about them.
class PhysicsWorld : public QObject, public QQmlParserStatus {
  Q_OBJECT
  Q_INTERFACES(QQmlParserStatus)
  QML_ELEMENT
  SONDE_REFERENCE(QQuick3DNode, scene)
  SONDE_REFERENCE(QQuick3DNode, viewport)
  SONDE_PROPERTY(bool, running, true)
  SONDE_PROPERTY(QVector3D, gravity, 0, -981, 0)
  SONDE_PROPERTY_IN(positive, double, defaultDensity, 0.001)
  SONDE_PROPERTY(bool, enableCCD, false)
  SONDE_PROPERTY_IN(lengthUnit, double, typicalLength, 100)
  SONDE_PROPERTY_IN(positive, double, typicalSpeed, 1000)
  SONDE_PROPERTY_IN(size, double, minimumTimestep, 16.667)
  SONDE_PROPERTY_IN(size, double, maximumTimestep, 33.333)
  SONDE_PROPERTY(int, numThreads, -1)
  SONDE_PROPERTY(bool, forceDebugDraw, false)
  SONDE_PROPERTY(bool, reportKinematicKinematicCollisions, false)
  SONDE_PROPERTY(bool, reportStaticKinematicCollisions, false)

 public:
  PhysicsWorld();
  ~PhysicsWorld() override;

  // Shapes and bodies come as plain objects, so that a wrong one gets a warning instead of an exception.

  /// Whether the ray hits anything.
  Q_INVOKABLE bool testRaycastQuery(const QVector3D& origin, const QVector3D& direction,
                                    double maxDistance = sonde::unlimited, bool includeStatic = true,
                                    bool includeDynamic = true);
  /// The nearest hit.
  Q_INVOKABLE sonde::qml::LocationHit singleRaycastQuery(const QVector3D& origin, const QVector3D& direction,
                                                         double maxDistance = sonde::unlimited,
                                                         bool includeStatic = true, bool includeDynamic = true);
  /// A `locationHit` for each shape, nearest first.
  Q_INVOKABLE QVariantList multiRaycastQuery(const QVector3D& origin, const QVector3D& direction,
                                             double maxDistance = sonde::unlimited, bool includeStatic = true,
                                             bool includeDynamic = true);
  /// In a sentence, why `singleRaycastQuery` does or does not report `body`.
  Q_INVOKABLE QString explainRaycastQuery(QObject* body, const QVector3D& origin, const QVector3D& direction,
                                          double maxDistance = sonde::unlimited, bool includeStatic = true,
                                          bool includeDynamic = true);

  /// The same four for a shape that moves from where it is.
  Q_INVOKABLE bool testSweepQuery(QObject* shape, const QVector3D& direction, double maxDistance = sonde::unlimited,
                                  bool includeStatic = true, bool includeDynamic = true);
  Q_INVOKABLE sonde::qml::LocationHit singleSweepQuery(QObject* shape, const QVector3D& direction,
                                                       double maxDistance = sonde::unlimited, bool includeStatic = true,
                                                       bool includeDynamic = true);
  Q_INVOKABLE QVariantList multiSweepQuery(QObject* shape, const QVector3D& direction,
                                           double maxDistance = sonde::unlimited, bool includeStatic = true,
                                           bool includeDynamic = true);
  Q_INVOKABLE QString explainSweepQuery(QObject* body, QObject* shape, const QVector3D& direction,
                                        double maxDistance = sonde::unlimited, bool includeStatic = true,
                                        bool includeDynamic = true);

  /// Whether the shape overlaps anything.
  Q_INVOKABLE bool testOverlapQuery(QObject* shape, bool includeStatic = true, bool includeDynamic = true);
  /// A `queryHit` for each shape that it overlaps.
  Q_INVOKABLE QVariantList multiOverlapQuery(QObject* shape, bool includeStatic = true, bool includeDynamic = true);
  /// Why `multiOverlapQuery` does or does not report `body`.
  Q_INVOKABLE QString explainOverlapQuery(QObject* body, QObject* shape, bool includeStatic = true,
                                          bool includeDynamic = true);

 Q_SIGNALS:
  /// After each step, with its length in milliseconds.
  void frameDone(double timestep);

 private:
  void classBegin() override {}
  void componentComplete() override;
  void edited();
  void start();

  template <class Answer, class Subject, class Run>
  Answer ask(const char* name, const Result<Subject>& subject, bool includeStatic, bool includeDynamic, const Run& run);
  template <class Subject>
  QString explain(const char* name, const QObject* body, const Result<Subject>& subject, bool includeStatic,
                  bool includeDynamic);

  std::shared_ptr<Simulation> simulation_;  // Null until the component is complete.
  std::pair<double, int> startedWith_;      // The `typicalLength` and `numThreads` last seen.
  std::uint64_t claim_ = nextSerial();
  const QObject* claimed_ = nullptr;
  std::unique_ptr<QAbstractAnimation> ticker_;
};

}  // namespace sonde::qml
