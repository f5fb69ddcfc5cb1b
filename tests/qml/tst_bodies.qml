import Sonde.Physics

SceneCase {
    name: "Bodies"

    function weightless(properties = "") {
        return box("DynamicRigidBody", `gravityEnabled: false; ${properties}`);
    }

    // Measured over five steps, after two for a force to have acted.
    function velocityOf(body) {
        step(2);
        const before = body.position.times(1);
        step(5);
        return body.position.minus(before).times(10);
    }

    // About Y, in radians a second. Damping takes less than a hundredth of it.
    function spinOf(body) {
        step(2);
        const before = body.eulerRotation.y;
        step(5);
        return (body.eulerRotation.y - before) * Math.PI / 18;
    }

    function test_defaults_data() {
        return [
            { tag: "PhysicsWorld", values: {
                scene: null, viewport: null, running: true, gravity: v(0, -981, 0), defaultDensity: 0.001, enableCCD: false,
                typicalLength: 100, typicalSpeed: 1000, minimumTimestep: 16.667, maximumTimestep: 33.333, numThreads: -1,
                forceDebugDraw: false, reportKinematicKinematicCollisions: false, reportStaticKinematicCollisions: false } },
            { tag: "DynamicRigidBody", values: {
                filterGroup: 0, filterIgnoreGroups: 0, sendContactReports: false, receiveContactReports: false,
                sendTriggerReports: false, receiveTriggerReports: false, simulationEnabled: true,
                massMode: DynamicRigidBody.DefaultDensity, mass: 1, density: 0.001, centerOfMassPosition: v(0, 0, 0),
                isKinematic: false, gravityEnabled: true, isSleeping: false, linearAxisLock: DynamicRigidBody.LockNone,
                angularAxisLock: 0, kinematicPosition: v(0, 0, 0), kinematicRotation: Qt.quaternion(1, 0, 0, 0) } },
            { tag: "PhysicsMaterial", values: { staticFriction: 0.5, dynamicFriction: 0.5, restitution: 0.5 } },
            { tag: "CharacterController", values: {
                movement: v(0, 0, 0), gravity: v(0, 0, 0), midAirControl: true, collisions: CharacterController.None,
                enableShapeHitCallback: false } },
            { tag: "Raycaster", values: {
                enabled: true, direction: v(0, 0, -1), maxDistance: 100, excludeParentBody: true, includeStatic: true,
                includeDynamic: true, isColliding: false } },
            { tag: "HeightFieldShape", values: { extents: v(100, 100, 100), enableDebugDraw: false } }
        ];
    }

    function test_defaults(row) {
        const object = make(row.tag + " {}", world);
        for (const name in row.values)
            compare(object[name], row.values[name], name);
    }

    function test_aBodyFallsLandsAndSleeps() {
        floor("physicsMaterial.restitution: 0");
        const body = box("DynamicRigidBody", "y: 200; physicsMaterial: PhysicsMaterial { restitution: 0 }");
        const changes = record(body.isSleepingChanged);
        step(20);
        near(body.y, 200 - 981 * 0.02 * 0.02 * (20 * 21 / 2), 0.01);
        step(130);
        near(body.y, 50, 0.5);
        same([body.isSleeping, changes.length], [true, 1]);
        body.applyCentralImpulse(v(0, 300000, 0));
        step(2);
        compare(body.isSleeping, false);
    }

    // The default box is a cubic metre.
    function test_mass_data() {
        return [{ tag: "water", set: "", mass: 1000 },
                { tag: "default density", set: "", defaultDensity: 0.004, mass: 4000 },
                { tag: "scaled", set: "scale.x: 2", mass: 2000 },
                { tag: "custom density", set: "massMode: DynamicRigidBody.CustomDensity; density: 0.0005", mass: 500 },
                { tag: "mass", set: "massMode: DynamicRigidBody.Mass; mass: 250", mass: 250 },
                { tag: "immovable", set: "massMode: DynamicRigidBody.Mass; mass: 0", mass: Infinity }];
    }

    function test_mass(row) {
        const body = weightless(row.set);
        step();
        world.defaultDensity = row.defaultDensity ?? 0.001;
        body.applyCentralImpulse(v(100000, 0, 0));
        near(velocityOf(body), v(100000 / row.mass, 0, 0), 0.01);
    }

    // A cube of 1000 kg and 100 cm has an inertia of 1e7 / 6. A force acts for one step, of 0.02 s.
    function test_pushes_data() {
        const turn = 1e7 / 6;
        return [
            { tag: "setLinearVelocity", values: [v(30, 0, 0)], speed: 30, spin: 0 },
            { tag: "setAngularVelocity", values: [v(0, 1, 0)], speed: 0, spin: 1 },
            { tag: "applyCentralImpulse", values: [v(30000, 0, 0)], speed: 30, spin: 0 },
            { tag: "applyCentralForce", values: [v(1500000, 0, 0)], speed: 30, spin: 0 },
            { tag: "applyTorqueImpulse", values: [v(0, turn, 0)], speed: 0, spin: 1 },
            { tag: "applyTorque", values: [v(0, turn * 50, 0)], speed: 0, spin: 1 },
            { tag: "applyImpulse", values: [v(30000, 0, 0), v(0, 0, 550)], speed: 30, spin: 0.9 },
            { tag: "applyForce", values: [v(1500000, 0, 0), v(0, 0, 550)], speed: 30, spin: 0.9 }
        ];
    }

    function test_pushes(row) {
        const body = weightless("z: 500");
        body[row.tag](...row.values);
        near(spinOf(body), row.spin, 0.01);
        near(velocityOf(body), v(row.speed, 0, 0), 0.01);
        ignoreWarning(/must be finite: ignoring nan, 0, 0/);
        body[row.tag](v(NaN, 0, 0), ...row.values.slice(1));
    }

    function test_aPushWaitsForAWorld() {
        world.scene = null;
        const body = weightless("Component.onCompleted: setLinearVelocity(Qt.vector3d(0, 0, 40))");
        step();
        world.scene = scene;
        near(velocityOf(body), v(0, 0, 40), 0.01);
    }

    function test_centreOfMass() {
        const body = weightless("centerOfMassPosition.z: 50");
        body.applyImpulse(v(30000, 0, 0), v(0, 0, 50));
        near(spinOf(body), 0);
    }

    function test_axisLocks() {
        const body = weightless(`linearAxisLock: DynamicRigidBody.LockX | DynamicRigidBody.LockZ
                                 angularAxisLock: DynamicRigidBody.LockY`);
        body.applyCentralImpulse(v(20000, 20000, 20000));
        body.applyTorqueImpulse(v(0, 1e6, 0));
        near(velocityOf(body), v(0, 20, 0), 0.01);
        near(body.eulerRotation.y, 0);
    }

    function test_resetIsWithinTheParentAndStopsTheBody() {
        const body = box("DynamicRigidBody", "gravityEnabled: false", make("Node { x: 1000; eulerRotation.y: 90 }"));
        body.setLinearVelocity(v(0, 100, 0));
        step(3);
        body.reset(v(0, 20, 300), v(0, 30, 0));
        near(drop(1300).position.y, 70);
        step(3);
        near(body.position, v(0, 20, 300));
        near(body.eulerRotation.y, 30);
    }

    function test_aResetWinsOverTheMoveThatItsHandlerHeardOf_data() {
        return [{ tag: "rotationChanged" }, { tag: "positionChanged" }];
    }

    function test_aResetWinsOverTheMoveThatItsHandlerHeardOf(row) {
        const body = weightless();
        let armed = true;
        body[row.tag].connect(() => {
            if (armed) {
                armed = false;
                body.reset(v(500, 0, 0), v(0, 0, 0));
            }
        });
        body.setLinearVelocity(v(0, 100, 0));
        body.setAngularVelocity(v(0, 1, 0));
        step(3);
        near(body.position, v(500, 0, 0));
        near(drop(500).position.y, 50);
    }

    function test_positionPlacesADynamicBodyOnlyUntilItIsSimulated() {
        const body = weightless();
        body.x = 300;
        same(drop(300).body, body);
        world.frameDone.connect(() => body.x = stepsLeft === 3 ? 900 : body.x);
        step(5);
        near(body.x, 300);
        body.simulationEnabled = false;
        body.gravityEnabled = true;
        body.x = 600;
        step(3);
        near(body.position, v(600, 0, 0));
        same(drop(600).body, body);
    }

    function test_kinematicPropertiesDriveTheBody() {
        const body = box("DynamicRigidBody", "isKinematic: true; x: 700; kinematicPosition.y: 100");
        near(drop().position.y, 150);
        body.x = 700;
        step(2);
        near(body.position, v(0, 100, 0));
        body.kinematicPivot = v(-200, 0, 0);
        body.kinematicEulerRotation.z = 90;
        near(body.position, v(0, 300, 0));
        near(drop().position.y, 350);
        body.kinematicRotation = Qt.quaternion(Math.SQRT1_2, 0, Math.SQRT1_2, 0);
        near(body.kinematicEulerRotation, v(0, 90, 0), 0.01);
        near(body.position, v(0, 100, -200));
    }

    function test_aKinematicBodyPushes() {
        const pusher = box("DynamicRigidBody", "isKinematic: true");
        const crate = weightless("x: 120");
        world.frameDone.connect(() => pusher.kinematicPosition.x += 4);
        step(20);
        verify(crate.x > 170, `the crate is at ${crate.x}`);
    }

    function test_aBodyCanBeHeldAndLetGo() {
        const body = box("DynamicRigidBody", "y: 500; eulerRotation.y: 30");
        step(5);
        const held = body.position.times(1);
        body.isKinematic = true;
        body.kinematicPosition = body.position;
        body.kinematicRotation = body.rotation;
        step(5);
        near(body.position, held);
        near(body.eulerRotation.y, 30);
        body.isKinematic = false;
        step(5);
        verify(body.y < held.y - 3);
    }

    function test_aSurfaceMakesABodyKinematic() {
        ignoreWarning(/making it kinematic/);
        const body = make("DynamicRigidBody { collisionShapes: TriangleMeshShape { source: '#Cube' } }");
        step(5);
        same([body.isKinematic, body.y], [true, 0]);
    }

    function test_materials() {
        const ice = make("PhysicsMaterial { restitution: 0 }");
        const [ground, puck] = [floor(), box("DynamicRigidBody", "y: 50")];
        ground.physicsMaterial = puck.physicsMaterial = ice;
        step(5);
        ice.staticFriction = ice.dynamicFriction = 0;
        puck.setLinearVelocity(v(100, 0, 0));
        step(20);
        near(velocityOf(puck).x, 100, 0.1);
        destroyNow(ice);
        compare(puck.physicsMaterial.dynamicFriction, 0.5);
        step(20);
        near(velocityOf(puck).x, 0, 0.1);
    }

    function test_aPairHasTheAverageRestitution() {
        floor("physicsMaterial.restitution: 0.2");
        const ball = make(`DynamicRigidBody { y: 100; gravityEnabled: false; physicsMaterial.restitution: 0.8
                                              collisionShapes: SphereShape {} }`);
        ball.setLinearVelocity(v(0, -500, 0));
        step(10);
        near(velocityOf(ball).y, 250, 2.5);
    }

    function test_groupsAndDisablingLetBodiesThrough() {
        floor("filterGroup: 3");
        box("StaticRigidBody", "x: 600; y: 50; simulationEnabled: false");
        const ghost = box("DynamicRigidBody", "y: 50; filterIgnoreGroups: 1 << 3");
        const other = box("DynamicRigidBody", "x: 300; y: 50; filterIgnoreGroups: 1 << 2");
        const above = box("DynamicRigidBody", "x: 600; y: 150");
        step(20);
        verify(ghost.y < 0 && other.y > 45 && above.y < 100, `${ghost.y} ${other.y} ${above.y}`);
    }

    function test_continuousCollision_data() {
        return [{ tag: "None", all: false, stopped: false }, { tag: "None, but enableCCD", all: true, stopped: true },
                { tag: "SpeculativeCCD", all: false, stopped: true }, { tag: "SweepBasedCCD", all: false, stopped: true }];
    }

    function test_continuousCollision(row) {
        world.enableCCD = row.all;
        make("StaticRigidBody { collisionShapes: BoxShape { extents: '1000, 2, 1000' } }");
        const bullet = make("DynamicRigidBody { y: 300; collisionShapes: SphereShape { diameter: 10 } }");
        bullet.ccd = DynamicRigidBody[row.tag.split(",")[0]];
        bullet.setLinearVelocity(v(0, -10000, 0));
        step(5);
        compare(bullet.y > 0, row.stopped, `the bullet is at ${bullet.y}`);
    }

    function test_changeSignalsCarryTheValue() {
        const body = box("DynamicRigidBody", `property var seen: []; gravityEnabled: false
            onMassChanged: value => seen.push(value)
            onDensityChanged: seen.push(density)
            onIsSleepingChanged: value => seen.push(value)`);
        body.mass = 3;
        body.density = 2;
        step(60);
        same(body.seen, [3, 2, true]);
    }
}
