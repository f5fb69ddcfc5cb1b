SceneCase {
    name: "PhysicsWorld"

    function test_timestep_data() {
        return [{ tag: "fixed", least: 5, most: 100, step: 5 }, { tag: "zero", least: 0, most: 100, step: 1000 / 60 },
                { tag: "capped", least: 20, most: 10, step: 10 }];
    }

    function test_timestep(row) {
        world.minimumTimestep = row.least;
        world.maximumTimestep = row.most;
        const body = box("DynamicRigidBody", "gravityEnabled: false");
        body.setLinearVelocity(v(1000, 0, 0));
        const frames = record(world.frameDone);
        step(7);
        wait(60);
        same(frames, Array(7).fill([row.step]));
        near(body.x, 7 * row.step);
    }

    function test_metres() {
        world.typicalLength = 1;
        world.numThreads = 2;
        world.gravity = v(0, -9.81, 0);
        box("StaticRigidBody", "y: -50");
        const body = box("DynamicRigidBody", "y: 0.55; scale: '0.01, 0.01, 0.01'");
        step(40);
        near(body.y, 0.5, 0.005);
        ignoreWarning(/no effect once the world has stepped/);
        world.typicalLength = 100;
    }

    function test_twoWorldsDoNotSeeEachOther() {
        const other = make("PhysicsWorld { scene: Node {} }");
        const ground = floor();
        const faller = box("DynamicRigidBody", "y: 50", other.scene);
        same(world.multiRaycastQuery(v(0, 1000, 0), down).map(h => h.body), [ground]);
        same(other.multiRaycastQuery(v(0, 1000, 0), down).map(h => h.body), [faller]);
        tryVerify(() => faller.y < -100, patience);
        faller.parent = scene;
        same(world.multiRaycastQuery(v(0, 1000, 0), down).map(h => h.body), [ground, faller]);
        compare(other.testRaycastQuery(v(0, 1000, 0), down), false);
    }

    function test_aSecondWorldOnASceneWaitsForTheFirstToGo() {
        ignoreWarning(/another PhysicsWorld already has this scene/);
        const both = make(`Node { id: shared
                                  property PhysicsWorld first: a
                                  property PhysicsWorld second: b
                                  PhysicsWorld { id: a; scene: shared }
                                  PhysicsWorld { id: b; scene: shared }
                                  StaticRigidBody { collisionShapes: BoxShape {} } }`);
        same([both.first, both.second, world].map(w => w.testRaycastQuery(up, down)), [true, false, false]);
        destroyNow(both.first);
        compare(both.second.testRaycastQuery(up, down), true);
    }

    function test_theSceneCanBeReassignedAndDestroyed() {
        const rooms = [make("Node {}"), make("Node {}")];
        const bodies = Array.from(rooms, room => box("DynamicRigidBody", "", room));
        for (const i of [0, 1, 0]) {
            world.scene = rooms[i];
            const [here, there] = [bodies[i].y, bodies[1 - i].y];
            step(3);
            same([drop().body, bodies[i].y < here, bodies[1 - i].y], [bodies[i], true, there]);
        }
        destroyNow(rooms[0]);
        step();
        same([world.scene, drop().body], [null, null]);
    }

    function test_queriesFollowEveryAncestorAtOnce() {
        const top = make("Node {}");
        const middle = make("Node {}", top);
        const body = box("StaticRigidBody", "x: 200", middle);
        same(drop(200).body, body);
        top.y = 30;
        near(drop(200).position.y, 80);
        middle.scale.x = -1;
        same(drop(-200).body, body);
        const elsewhere = make("Node { z: 500 }");
        middle.parent = elsewhere;
        same(drop(-200, 500).body, body);
        elsewhere.eulerRotation.y = 180;
        same(drop(200, 500).body, body);
        elsewhere.parent = null;
        same(drop(200, 500).body, null);
        elsewhere.parent = top;
        near(drop(200, 500).position.y, 80);
    }

    function test_queriesInHandlersAndTimersAgreeWithTheNodes() {
        const bodies = [box("DynamicRigidBody", "y: 500"),
                        box("DynamicRigidBody", "isKinematic: true; kinematicPosition.x: 300"),
                        box("StaticRigidBody", "x: 600; NumberAnimation on y { to: 900; duration: 9000 }")];
        const errors = [];
        const check = body => errors.push(Math.abs(drop(body.x).position.y - 50 - body.y));
        const checkAll = () => bodies.forEach(check);
        const timer = make("Timer { interval: 1; running: true; repeat: true }");
        bodies.forEach(body => body.positionChanged.connect(() => check(body)));
        timer.triggered.connect(() => bodies[1].kinematicPosition.y += 0.1);
        timer.triggered.connect(checkAll);
        world.frameDone.connect(checkAll);
        step(30);
        timer.stop();
        verify(errors.length > 120);
        near(Math.max(...errors), 0);
    }

    function test_aDynamicBodyKeepsItsPlaceWhenItsParentMoves() {
        const cart = box("DynamicRigidBody", "gravityEnabled: false; scale: '2, 2, 2'");
        const free = box("DynamicRigidBody", "gravityEnabled: false; z: 300", cart);
        const load = box("StaticRigidBody", "z: -300", cart);
        cart.setLinearVelocity(v(1000, 0, 0));
        step(10);
        near(free.scenePosition, v(0, 0, 600));
        same([drop(0, 600).body, drop(200, -600).body], [free, load]);
    }

    function test_repeaterAndLoader() {
        const count = () => world.multiOverlapQuery(make("SphereShape { diameter: 1e5 }")).length;
        const repeater = make(`Repeater3D { model: 20
            DynamicRigidBody { required property int index; x: index * 200; collisionShapes: BoxShape {} } }`);
        const loader = make(`Loader3D { z: 500; asynchronous: false
            sourceComponent: Node { DynamicRigidBody { collisionShapes: SphereShape {} Raycaster {} } } }`);
        for (const [model, active] of [[20, true], [3, false], [8, true], [0, false]]) {
            repeater.model = model;
            loader.active = active;
            compare(count(), model + (active ? 1 : 0));
            step(2);
        }
    }

    function test_handlersMayMakeChangeReparentAndDestroy() {
        const all = `sendContactReports: true; receiveContactReports: true
                     sendTriggerReports: true; receiveTriggerReports: true`;
        floor(all);
        const live = [];
        let seed = 1;
        let calls = 0;
        const random = n => (seed = seed * 16807 % 2147483647) % n;
        function spawn() {
            const kind = ["DynamicRigidBody", "DynamicRigidBody", "StaticRigidBody", "TriggerBody"][random(4)];
            const body = box(kind, `x: ${random(300)}; y: ${40 + random(100)}; ${all}`);
            const ray = make("Raycaster { direction: '0, -1, 0'; maxDistance: 500 }", body);
            for (const signal of [body.bodyContact, body.enteredTriggerBody, body.exitedTriggerBody, ray.bodyEntered])
                signal.connect(meddle);
            live.push(body);
        }
        function meddle(other) {
            verify(other !== null);
            if (++calls > 300)
                return;
            const victim = live.splice(random(live.length), 1)[0];
            live[random(live.length)].collisionShapes[0].extents.x = 50 + random(100);
            live[random(live.length)].parent = random(4) ? scene : null;
            spawn();
            victim.parent = null;
            victim.destroy();
            drop(random(300));
        }
        for (let i = 0; i < 12; ++i)
            spawn();
        step(60);
        verify(calls > 100, `${calls} calls`);
        const found = world.multiOverlapQuery(make("SphereShape { diameter: 1e6 }"));
        compare(found.length, 1 + live.filter(body => body.parent && body.collisionCount === undefined).length);
    }

    function test_bodiesThatAreMadeAsynchronously() {
        const maker = make("Node { property Component body: DynamicRigidBody { collisionShapes: BoxShape {} } }");
        const incubator = maker.body.incubateObject(scene, { x: 300 });
        tryVerify(() => drop(300).body !== null, patience);
        same([drop(300).body, drop().body], [incubator.object, null]);
    }

    // Qt takes a tree apart node by node, and runs handlers meanwhile.
    function test_queriesWhileAnOutlinedSceneIsTornDown() {
        world.forceDebugDraw = true;
        const room = make("Node {}");
        const body = box("DynamicRigidBody", "physicsMaterial: PhysicsMaterial {}", room);
        const inner = box("StaticRigidBody", "x: 300", body);
        const found = [];
        for (const signal of [scene.childrenChanged, body.parentChanged, inner.parentChanged])
            signal.connect(() => found.push(drop().body, drop(300).body));
        step(2);
        destroyNow(room);
        same(found.slice(-2), [null, null]);
    }

    function test_aHandlerMayWaitForFramesAndDestroyTheWorld() {
        const trigger = box("TriggerBody");
        const bodies = Array.from([0, 1], () => box("StaticRigidBody", "sendTriggerReports: true"));
        const doomed = world;
        let entries = 0;
        let finished = false;
        trigger.bodyEntered.connect(() => {
            if (++entries > 1)
                return;
            destroyNow(bodies[1]);
            step(3);
            destroyNow(doomed);
            finished = true;
        });
        world.running = true;
        tryVerify(() => finished, patience);
        compare(trigger.collisionCount, 0);
    }
}
