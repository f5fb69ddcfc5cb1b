// A host that has its own Bullet world and its own threads keeps both, and mirrors its bodies into a scene for queries.
#include <btBulletDynamicsCommon.h>

#include <atomic>
#include <barrier>
#include <cstdio>
#include <deque>
#include <thread>
#include <vector>

#include "sonde/batch.hpp"
#include "sonde/scene.hpp"

using namespace sonde;

namespace {

// Stands for the host's job system. All that Sonde asks of it is `run`.
class HostJobs final : public Executor {
 public:
  HostJobs() {
    for (int i = 0; i < workers; ++i) {
      threads_.emplace_back([this] {
        for (meeting_.arrive_and_wait(); job_ != nullptr; meeting_.arrive_and_wait()) {
          work();
        }
      });
    }
  }

  ~HostJobs() override {
    job_ = nullptr;
    meeting_.arrive_and_wait();
    for (std::thread& thread : threads_) {
      thread.join();
    }
  }

  void run(std::size_t count, const Job& job) override {
    job_ = &job;
    count_ = count;
    next_ = 0;
    meeting_.arrive_and_wait();
    work();
  }

 private:
  static constexpr int workers = 2;

  void work() {
    for (std::size_t i = next_++; i < count_; i = next_++) {
      (*job_)(i);
    }
    meeting_.arrive_and_wait();
  }

  const Job* job_ = nullptr;
  std::size_t count_ = 0;
  std::atomic<std::size_t> next_ = 0;
  std::barrier<> meeting_{workers + 1};
  std::vector<std::thread> threads_;
};

Pose pose_of(const btRigidBody& body) {
  const btVector3& p = body.getCenterOfMassPosition();
  const btQuaternion q = body.getOrientation();
  return {{p.x(), p.y(), p.z()}, {q.x(), q.y(), q.z(), q.w()}};
}

}  // namespace

int main() {
  btSphereShape ball_shape(0.5);
  std::deque<btRigidBody> balls;
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broad_phase;
  btSequentialImpulseConstraintSolver solver;
  btDiscreteDynamicsWorld physics(&dispatcher, &broad_phase, &solver, &configuration);

  // Each of the host's bodies gets a twin, whose user data leads back to it.
  Scene scene;
  std::vector<BodyPose> twins;
  std::vector<Ray> rays;
  for (std::uint64_t i = 0; i < 200; ++i) {
    const double x = 2 * static_cast<double>(i);
    btRigidBody& ball = balls.emplace_back(1, nullptr, &ball_shape);
    ball.setCenterOfMassTransform(btTransform(btQuaternion::getIdentity(), {x, std::sin(x), 0}));
    physics.addRigidBody(&ball);
    twins.push_back({scene.add({.type = BodyType::dynamic, .shapes = {{Sphere{0.5}}}, .user_data = i}).value()});
    rays.push_back({{x, 10, 0}, {0, -1, 0}});
  }

  HostJobs jobs;
  int agreed = 0;
  for (int frame = 0; frame < 30; ++frame) {
    physics.stepSimulation(1.0 / 60);
    for (std::size_t i = 0; i < twins.size(); ++i) {
      twins[i].pose = pose_of(balls[i]);
    }
    scene.set_poses(twins);

    // A snapshot could be queried while the next step runs, too.
    const Snapshot view = scene.snapshot();
    for (const Result<Hit>& hit : batch(jobs, rays, [&](const Ray& ray) { return view.raycast(ray); })) {
      const double top = balls[hit->user_data].getCenterOfMassPosition().y() + 0.5;
      agreed += std::abs(hit->position.y - top) < 1e-4 ? 1 : 0;
    }
  }
  std::printf("%d of 6000 rays found their ball where Bullet has it\n", agreed);
  return agreed == 6000 ? 0 : 1;
}
