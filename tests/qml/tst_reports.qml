SceneCase {
    name: "Reports"

    function test_contactNeedsASenderAndAReceiver_data() {
        return [{ tag: "both", send: true, receive: true, count: 1 },
                { tag: "no sender", send: false, receive: true, count: 0 },
                { tag: "no receiver", send: true, receive: false, count: 0 }];
    }

    function test_contactNeedsASenderAndAReceiver(row) {
        const ground = floor(`physicsMaterial.restitution: 0; sendContactReports: ${row.send}`);
        const body = box("DynamicRigidBody", `y: 60; physicsMaterial.restitution: 0; receiveContactReports: ${row.receive}`);
        const [toGround, toBody] = [record(ground.bodyContact), record(body.bodyContact)];
        step(30);
        same([toGround.length, toBody.length], [0, row.count]);
    }

    function test_contactPointsFaceTheReceiver() {
        const both = "sendContactReports: true; receiveContactReports: true";
        const ground = floor(both);
        const ball = make(`DynamicRigidBody { x: 70; y: 80; collisionShapes: SphereShape {} \n ${both} }`);
        const [toGround, toBall] = [record(ground.bodyContact), record(ball.bodyContact)];
        step(17);
        for (const [calls, other, normal] of [[toBall, ground, up], [toGround, ball, down]]) {
            const [body, positions, impulses, normals] = calls[0];
            same([body, positions.length, impulses.length, normals.length], [other, 1, 1, 1]);
            near(positions[0], v(70, 0, 0), 5);
            near(normals[0], normal);
            // About 1.5 times the momentum of 524 kg at 240 cm/s.
            near(impulses[0].dotProduct(normal), 190000, 30000);
        }
    }

    function test_kinematicPairsReportOnRequest_data() {
        return [{ tag: "reportStaticKinematicCollisions", found: 0 }, { tag: "reportKinematicKinematicCollisions", found: 1 }];
    }

    function test_kinematicPairsReportOnRequest(row) {
        const others = [box("StaticRigidBody", "sendContactReports: true"),
                        box("DynamicRigidBody", "isKinematic: true; sendContactReports: true")];
        const mover = box("DynamicRigidBody", "isKinematic: true; receiveContactReports: true");
        const calls = record(mover.bodyContact);
        step(3);
        compare(calls.length, 0);
        mover.kinematicPosition.y = 300;
        world[row.tag] = true;
        step(3);
        mover.kinematicPosition.y = 90;
        step(3);
        same(calls.map(call => call[0]), [others[row.found]]);
    }

    function test_eachSideOfATriggerHasItsOwnFlag() {
        const trigger = box("TriggerBody", "scale.x: 10");
        const sender = box("DynamicRigidBody", "x: -200; y: 110; sendTriggerReports: true");
        const receiver = box("DynamicRigidBody", "x: 200; y: 110; receiveTriggerReports: true");
        const logs = Array.from([trigger.bodyEntered, trigger.bodyExited, receiver.enteredTriggerBody, receiver.exitedTriggerBody,
                                 sender.enteredTriggerBody, sender.exitedTriggerBody], record);
        const counts = record(trigger.collisionCountChanged);
        step(15);
        same(logs, [[[sender]], [], [[trigger]], [], [], []]);
        compare(trigger.collisionCount, 1);
        step(25);
        same(logs, [[[sender]], [[sender]], [[trigger]], [[trigger]], [], []]);
        same([trigger.collisionCount, counts.length], [0, 2]);
    }

    function test_theCountNeverKeepsABody_data() {
        return [{ tag: "destroyed", act: body => destroyNow(body), exits: 0 },
                { tag: "out of the scene", act: body => body.parent = null, exits: 1 },
                { tag: "not simulated", act: body => body.simulationEnabled = false, exits: 1 },
                { tag: "ignores the group", act: body => body.filterIgnoreGroups = 1, exits: 1 },
                { tag: "no scene", act: () => world.scene = null, exits: 1 }];
    }

    function test_theCountNeverKeepsABody(row) {
        const trigger = box("TriggerBody");
        const body = box("DynamicRigidBody", "gravityEnabled: false; sendTriggerReports: true");
        const exits = record(trigger.bodyExited);
        step(2);
        compare(trigger.collisionCount, 1);
        row.act(body);
        step(2);
        same([trigger.collisionCount, exits.length], [0, row.exits]);
    }

    function test_aBodyThatChangesInsideStaysInside() {
        const trigger = box("TriggerBody");
        const body = box("DynamicRigidBody", "gravityEnabled: false; sendTriggerReports: true");
        const entries = record(trigger.bodyEntered);
        step(2);
        body.collisionShapes.push(make("SphereShape {}"));
        trigger.scale.x = 2;
        step(2);
        body.isKinematic = true;
        step(2);
        same([trigger.collisionCount, entries.length], [1, 1]);
        destroyNow(world);
        compare(trigger.collisionCount, 0);
    }

    function test_aTriggerRefusesASurface() {
        ignoreWarning(/a trigger cannot have a plane/);
        const trigger = make("TriggerBody { collisionShapes: [PlaneShape {}, BoxShape {}] }");
        box("StaticRigidBody", "sendTriggerReports: true");
        step(2);
        compare(trigger.collisionCount, 1);
    }

    function test_aBodyThatAHandlerTakesAwayIsNotReported_data() {
        return [{ tag: "its parent", act: body => body.parent = null }, { tag: "the scene", act: () => world.scene = null }];
    }

    function test_aBodyThatAHandlerTakesAwayIsNotReported(row) {
        const trigger = box("TriggerBody");
        const [first, second] = Array.from([0, 1], () => box("StaticRigidBody", "sendTriggerReports: true"));
        const entries = record(trigger.bodyEntered);
        trigger.bodyEntered.connect(() => row.act(second));
        step(3);
        same(entries, [[first]]);
    }

    function test_triggerFlagsCountAsABodyEnters_data() {
        return [{ tag: "turned off inside", asks: true, count: 1 }, { tag: "turned on inside", asks: false, count: 0 }];
    }

    function test_triggerFlagsCountAsABodyEnters(row) {
        const trigger = box("TriggerBody");
        const body = box("StaticRigidBody", `sendTriggerReports: ${row.asks}; receiveTriggerReports: sendTriggerReports`);
        const logs = Array.from([trigger.bodyEntered, body.enteredTriggerBody, trigger.bodyExited, body.exitedTriggerBody], record);
        const counts = () => [trigger.collisionCount, ...logs.map(log => log.length)];
        step(2);
        body.sendTriggerReports = !row.asks;
        step(2);
        same(counts(), [row.count, row.count, row.count, 0, 0]);
        body.x = 500;
        step(2);
        same(counts(), [0, row.count, row.count, row.count, row.count]);
    }
}
