import Sonde.Physics

SceneCase {
    name: "CharacterController"

    // It is 160 tall, so it stands at 80, and climbs 30.
    function walker(properties = "") {
        return make(`CharacterController { y: 80; collisionShapes: CapsuleShape { diameter: 40; height: 120 } \n ${properties} }`);
    }

    function test_itFallsOnlyByItsOwnGravity() {
        floor();
        const character = walker();
        character.y = 120;
        step(5);
        same([character.y, character.collisions], [120, CharacterController.None]);
        const changes = record(character.collisionsChanged);
        character.gravity = world.gravity;
        step(25);
        near(character.y, 80, 0.5);
        same([character.collisions, changes.length], [CharacterController.Down, 1]);
    }

    function test_movementIsInItsOwnFrame() {
        const character = walker("movement.z: -100; eulerRotation.y: 90");
        step(10);
        near(character.position, v(-20, 80, 0), 0.01);
        // Turning it in every frame, as a mouse does, must not hold it back.
        world.frameDone.connect(() => character.eulerRotation.y += 360);
        character.eulerRotation.y = 180;
        step(10);
        near(character.position, v(-20, 80, 20), 0.01);
    }

    function test_collisionsAndShapeHit() {
        floor();
        const wall = box("StaticRigidBody", "x: 100; scale.y: 10");
        const character = walker("movement.x: 200; gravity.y: -981");
        const hits = record(character.shapeHit);
        step(15);
        near(character.x, 30, 0.5);
        same([character.collisions, hits.length], [CharacterController.Side | CharacterController.Down, 0]);
        character.enableShapeHitCallback = true;
        step(2);
        const [, position, impulse, normal] = hits.find(hit => hit[0] === wall);
        near(position.x, 50, 0.01);
        near(normal, v(-1, 0, 0));
        verify(impulse.x > 0);
    }

    function test_itFliesUpToACeiling() {
        box("StaticRigidBody", "y: 250");
        const character = walker("movement.y: 300");
        step(12);
        near(character.y, 120, 0.5);
        compare(character.collisions, CharacterController.Up);
    }

    function test_itClimbsAQuarterOfItsHeight_data() {
        return [{ tag: "low", ledge: 29, y: 109 }, { tag: "high", ledge: 32, y: 80 }];
    }

    function test_itClimbsAQuarterOfItsHeight(row) {
        floor();
        box("StaticRigidBody", `x: 300; y: ${row.ledge - 50}; scale.x: 5`);
        const character = walker("movement.x: 200; gravity.y: -981");
        step(30);
        near(character.y, row.y, 0.5);
    }

    function test_midAirControl() {
        const steered = walker("movement.x: 100; gravity.y: -981");
        const helpless = walker("z: 300; gravity.y: -981; midAirControl: false");
        step(2);
        helpless.movement.x = 100;
        step(8);
        near(steered.x, 20, 0.01);
        near(helpless.x, 0, 0.01);
    }

    function test_teleportIsInTheSceneAndSetsOffTriggers() {
        const trigger = box("TriggerBody", "x: 900");
        const character = walker("sendTriggerReports: true");
        character.parent = make("Node { x: 100 }");
        step(2);
        character.teleport(v(900, 0, 0));
        near(character.position, v(800, 0, 0));
        same(drop(900).body, character);
        step(2);
        near(character.scenePosition, v(900, 0, 0));
        compare(trigger.collisionCount, 1);
    }

    function test_itNeedsOneCapsule() {
        ignoreWarning(/must be one CapsuleShape/);
        const character = box("CharacterController", "gravity.y: -981");
        step(2);
        same([character.y, drop().body], [0, null]);
    }

    function test_anotherCharacterIsNoShapeHit() {
        walker("x: 60");
        const character = walker("movement.x: 200; enableShapeHitCallback: true");
        const hits = record(character.shapeHit);
        step(10);
        same([character.collisions, hits.length], [CharacterController.Side, 0]);
    }

    function test_withoutGravityItStopsFalling() {
        const character = walker("gravity.y: -981");
        step(10);
        const height = character.y;
        character.gravity.y = 0;
        step(5);
        compare(character.y, height);
    }

    function test_maximumStepHeight_data() {
        return [{ tag: "more", limit: 50, ledge: 45, y: 125 }, { tag: "none", limit: 0, ledge: 15, y: 80 }];
    }

    function test_maximumStepHeight(row) {
        floor();
        box("StaticRigidBody", `x: 300; y: ${row.ledge - 50}; scale.x: 5`);
        const character = walker(`movement.x: 200; gravity.y: -981; maximumStepHeight: ${row.limit}`);
        step(30);
        near(character.y, row.y, 0.5);
    }

    function test_slopeLimit_data() {
        return [{ tag: "50", climbs: false }, { tag: "60", climbs: true }, { tag: "90", climbs: true }];
    }

    function test_slopeLimit(row) {
        floor();
        box("StaticRigidBody", "x: 150; eulerRotation.z: 55; scale.x: 20");
        const character = walker(`movement.x: 300; gravity.y: -981; slopeLimit: ${row.tag}`);
        step(40);
        compare(character.y > 150, row.climbs);
    }
}
