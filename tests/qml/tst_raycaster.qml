SceneCase {
    name: "Raycaster"

    function test_itTellsOfChangesInOrderBeforeFrameDone() {
        const [first, second] = [box("StaticRigidBody", "objectName: 'first'; z: -80"),
                                 box("StaticRigidBody", "objectName: 'second'; z: -140")];
        const ray = make("Raycaster {}");
        let log = [];
        ray.hitChanged.connect(() => log.push("hit"));
        ray.isCollidingChanged.connect(() => log.push("colliding " + ray.isColliding));
        ray.bodyExited.connect(body => log.push("exited " + body.objectName));
        ray.bodyEntered.connect(body => log.push("entered " + body.objectName));
        world.frameDone.connect(() => log.push("done"));
        const expect = signals => {
            log = [];
            step();
            compare(log, signals.concat(["done"]));
        };
        expect(["hit", "colliding true", "entered first"]);
        same([ray.hit.body, ray.hit.shape], [first, first.collisionShapes[0]]);
        near(ray.hit.position, v(0, 0, -30));
        expect([]);
        first.z = -90;
        expect(["hit"]);
        first.x = 500;
        expect(["hit", "exited first", "entered second"]);
        second.x = 500;
        expect(["hit", "colliding false", "exited second"]);
    }

    function test_itRidesItsBodyAndLeavesOutAllAboveIt() {
        const ground = floor();
        const outer = box("DynamicRigidBody", "y: 500");
        const inner = box("StaticRigidBody", "simulationEnabled: false", outer);
        const ray = make("Raycaster { direction: '0, -1, 0'; maxDistance: Infinity }", inner);
        const errors = [];
        world.frameDone.connect(() => errors.push(Math.abs(ray.hit.distance - outer.y)));
        step(10);
        same(ray.hit.body, ground);
        near(Math.max(...errors), 0);
        ray.excludeParentBody = false;
        step();
        same([ray.hit.body, ray.hit.distance], [outer, 0]);
        ray.excludedBodies = [outer];
        step();
        same(ray.hit.body, inner);
    }

    function test_directionIsLocalAndDistanceIsNotScaled() {
        const body = box("StaticRigidBody", "x: -160");
        const ray = make("Raycaster { eulerRotation.y: 90; scale: '5, 5, 5' }");
        step();
        compare(ray.isColliding, false);
        ray.maxDistance = 111;
        step();
        same(ray.hit.body, body);
        ignoreWarning(/maxDistance must be 0 or more/);
        ray.maxDistance = -1;
        compare(ray.maxDistance, 111);
    }

    function test_includeFlags() {
        const fixed = box("StaticRigidBody", "z: -60");
        const loose = box("DynamicRigidBody", "isKinematic: true; kinematicPosition.z: -70");
        const rays = [make("Raycaster { includeStatic: false }"), make("Raycaster { includeDynamic: false }")];
        step();
        same(Array.from(rays, ray => ray.hit.body), [loose, fixed]);
        loose.kinematicPosition.z = -55;
        step();
        same(Array.from(rays, ray => ray.hit.body), [loose, fixed]);
    }

    function test_switchingItOffClearsItAtOnce_data() {
        return [{ tag: "enabled", value: false }, { tag: "maxDistance", value: 0 }, { tag: "direction", value: v(0, 0, 0) }];
    }

    function test_switchingItOffClearsItAtOnce(row) {
        const body = box("StaticRigidBody", "z: -80");
        const ray = make("Raycaster {}");
        const exits = record(ray.bodyExited);
        step();
        ray[row.tag] = row.value;
        same([ray.isColliding, ray.hit.body, exits], [false, null, [[body]]]);
        step();
        compare(ray.isColliding, false);
    }

    function test_destroyedBodies() {
        const [skipped, found] = [box("StaticRigidBody", "z: -60"), box("StaticRigidBody", "z: -80")];
        const ray = make("Raycaster {}");
        ray.excludedBodies = [skipped];
        step();
        same(ray.hit.body, found);
        destroyNow(skipped);
        destroyNow(found);
        same([ray.hit.body, ray.excludedBodies[0]], [null, null]);
        step();
        compare(ray.isColliding, false);
    }
}
